import type { Context } from '../../commands/command';

export async function serveMcp(_context: Context): Promise<void> {}
