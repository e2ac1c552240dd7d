export async function benchAgents(_size: number, _seed: number) {}
