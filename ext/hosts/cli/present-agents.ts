import type { Presenters } from './present';

export const PRESENTERS: Presenters = {};
