import type { RunEvent } from '../model/agents/run';
import type { ChatEvent } from './chat/events';

export interface Progress {
  type: 'progress';
  text: string;
  done?: number;
  total?: number;
}

/** What a long command reports to whoever asked for it, before its result. */
export type LiveEvent = Progress | ChatEvent | RunEvent;
