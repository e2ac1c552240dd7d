import type { Palette } from './palette';

export function registerPlanning(_palette: Palette): void {}
