import type { Palette } from './palette';

export function registerAgents(_palette: Palette): void {}
