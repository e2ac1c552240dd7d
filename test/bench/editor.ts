export async function benchEditor(_size: number, _seed: number) {}
