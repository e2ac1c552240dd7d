import type { Palette } from './palette';

export function registerLanguage(_palette: Palette): void {}
