import type { Palette } from './palette';

export function registerChat(_palette: Palette): void {}
