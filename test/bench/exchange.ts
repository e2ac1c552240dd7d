export async function benchExchange(_size: number, _seed: number) {}
