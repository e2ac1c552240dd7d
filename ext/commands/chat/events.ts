import type { ThreadLine } from '../../model/chat/thread';

/** A line that a thread's file gets. */
export interface ChatEvent {
  type: 'chat';
  line: ThreadLine;
}
