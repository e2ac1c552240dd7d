export async function benchChat(_size: number, _seed: number) {}
