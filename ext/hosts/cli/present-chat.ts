import type { ChatEvent } from '../../commands/chat/events';
import type { Presenters } from './present';
import { safeLine, table } from './terminal';

export const PRESENTERS: Presenters = {
  memories: (memories) =>
    memories.length === 0
      ? { note: 'No memories found. Add one with: agent-board memory add "Money is stored in cents"' }
      : {
          data: table(memories, [
            { title: 'ID', text: ({ id }) => id, colour: () => 'cyan' },
            { title: 'KIND', text: ({ kind }) => kind },
            { title: 'TEXT', text: ({ text }) => text, shrink: 1 },
            {
              title: 'PROBLEM',
              text: ({ problems: [first] }) => (first ? `line ${first.line}: ${first.message}` : ''),
              colour: () => 'red',
              shrink: 1,
            },
          ]),
        },
  remember: ({ id }) => ({ data: `Remembered as ${safeLine(id)}` }),
  forget: ({ id }) => ({ data: `Forgot ${safeLine(id)}` }),
};

export function showChatEvent(_event: ChatEvent, _json: boolean): void {}
