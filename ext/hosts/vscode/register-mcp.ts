import type { Palette } from './palette';

export function registerMcpServer(_palette: Palette): void {}
