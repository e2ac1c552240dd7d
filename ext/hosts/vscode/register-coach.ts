import type { Palette } from './palette';

export function registerCoach(_palette: Palette): void {}
