export async function benchCoach(_size: number, _seed: number) {}
