export async function benchPlanning(_size: number, _seed: number) {}
