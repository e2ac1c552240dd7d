import type { ChatResult } from '../../commands/chat/chat';
import type { ChatEvent } from '../../commands/chat/events';
import type { Entry } from '../../model/chat/thread';
import type { Presenters } from './present';
import { isTerminal, paint, print, safeLine, safeText, table, tell } from './terminal';

function requestText({ messages, tools }: ChatResult): string {
  const parts = messages.map(({ role, content, calls }) => [
    role,
    calls ? `${content}\n${JSON.stringify(calls)}`.trim() : content,
  ]);
  if (tools.length > 0) parts.push(['tools', tools.map((tool) => JSON.stringify(tool)).join('\n')]);
  return parts.map(([heading, text = '']) => `${paint('cyan', `--- ${heading} ---`)}\n${safeText(text)}`).join('\n\n');
}

function contextNote({ context, tokens, window, notes }: ChatResult): string {
  const rows = context.map(
    ({ id, label, tokens }) =>
      `${String(tokens).padStart(7)}  ${id}${id.endsWith(label) ? '' : `  ${safeLine(label)}`}`,
  );
  return ['', ' TOKENS  CONTEXT', ...rows, `About ${tokens} tokens of ${window}. No model was called.`, ...notes].join(
    '\n',
  );
}

const entryLine = (entry: Entry): string =>
  entry.role === 'tool' ? `${entry.summary}: ${entry.outcome}` : entry.content;

const onOrOff = (isOn: boolean): string => (isOn ? 'on' : 'off');

export const PRESENTERS: Presenters = {
  chat(result) {
    const { thread, proposal } = result;
    if (!thread) return { data: requestText(result), note: contextNote(result) };
    const accept = proposal ? 'Review and accept them in the board\'s chat, or use "agent-board plan auto". ' : '';
    return { note: process.stderr.isTTY ? `${accept}Go on with: agent-board chat --thread ${thread} "…"` : accept };
  },
  threads: (threads) =>
    threads.length === 0
      ? { note: 'No threads found. Start one with: agent-board chat "…"' }
      : {
          data: table(threads, [
            { title: 'ID', text: ({ id }) => id, colour: () => 'cyan' },
            { title: 'MODE', text: ({ mode }) => mode },
            { title: 'AGENT', text: ({ agent }) => agent },
            { title: 'MESSAGES', text: ({ messages }) => String(messages) },
            { title: 'TITLE', text: ({ title }) => title, shrink: 1 },
            { title: 'FOUND', text: ({ excerpt }) => excerpt ?? '', shrink: 2 },
          ]),
        },
  getThread: ({ entries, later }) => ({
    data: entries
      .map((entry) => `${paint('cyan', safeLine(`--- ${entry.id} ${entry.role} ---`))}\n${safeText(entryLine(entry))}`)
      .join('\n\n'),
    note: later ? `Later messages are kept. Bring them back with "thread revert" and --to ${later}.` : undefined,
  }),
  editThread: ({ title }) => ({ data: safeLine(title) }),
  revertThread: ({ head, was }) => ({ data: `The thread goes on from message ${head}. Undo that with --to ${was}.` }),
  compactThread: ({ summary }) => ({ data: safeText(summary) }),
  attachThread: ({ task, log }) => ({ data: safeLine(`Linked ${log} from ${task}`) }),
  deleteThread: ({ id }) => ({ data: `Deleted ${id}` }),
  tools({ builtIn, servers, problem }) {
    const rows = [
      ...builtIn.map(({ name, isOn }) => [name, onOrOff(isOn), 'built in']),
      ...servers.flatMap(({ name, state, value, tools }) => [
        [name, state, value],
        ...tools.map((tool) => [tool.name, onOrOff(tool.isOn), tool.description]),
      ]),
    ];
    const columns = ['NAME', 'STATE', 'WHAT'].map((title, at) => ({
      title,
      text: (row: (string | undefined)[]) => row[at] ?? '',
      shrink: at === 2 ? 1 : 0,
    }));
    const errors = servers.flatMap(({ name, error }) => (error ? `${name}: ${error}` : []));
    const advice = servers.some(({ state }) => state === 'unapproved')
      ? 'Approve a server with "agent-board trust".'
      : '';
    return { data: table(rows, columns), note: [problem, ...errors, advice].filter(Boolean).join('\n') };
  },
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

let isMidLine = false;

/** A terminal gets the answer as it comes. A pipe gets only whole answers, since one that is cut short is asked for again. */
export function showChatEvent({ line }: ChatEvent, json: boolean): void {
  if ('more' in line && isTerminal && !json) {
    process.stdout.write(safeText(line.more));
    isMidLine = true;
  }
  if (!('entry' in line)) return;
  const [{ entry }, wasStreamed] = [line, isMidLine];
  if (isMidLine) print('');
  isMidLine = false;
  if (entry.role === 'assistant') {
    if (entry.content && !wasStreamed && !json) print(safeText(entry.content));
  } else if (entry.role === 'summary') tell('The older turns were summarised to fit the window.');
  else if (entry.role === 'tool')
    tell(entry.outcome === 'done' ? entryLine(entry) : `${entryLine(entry)}. ${entry.content.slice(0, 300)}`);
  else if (entry.role === 'note' || entry.isAutomatic) tell(entry.content);
}
