import type { Presenters } from './present';

export const PRESENTERS: Presenters = {};

export function showRunEvent(_event: unknown): void {}
