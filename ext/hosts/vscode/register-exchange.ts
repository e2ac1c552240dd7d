import type { Palette } from './palette';

export function registerExchange(_palette: Palette): void {}
