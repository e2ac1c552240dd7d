import { createInterface } from 'node:readline/promises';
import type { Context } from '../../commands/command';
import type { LiveEvent } from '../../commands/events';
import type { Answer, Question } from '../../model/approval';
import { showRunEvent } from './present-agents';
import { showChatEvent } from './present-chat';
import { safeLine, tell } from './terminal';

const CLEAR_LINE = '\r\x1b[K';

async function askAtTerminal({ kind, title, detail, patch, note }: Question, signal?: AbortSignal): Promise<Answer> {
  tell(['', title, detail, patch, note].filter((part) => part !== undefined).join('\n'));
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  // Readline takes Ctrl+C for itself.
  prompt.on('SIGINT', () => process.emit('SIGINT', 'SIGINT'));
  const choices = kind === 'trust' ? '[y/N] ' : '[y]es, [a]ll such in this run, or a reason to reject: ';
  try {
    const typed = (await prompt.question(`Approve? ${choices}`, { signal })).trim();
    if (/^y(es)?$/i.test(typed)) return { decision: 'once' };
    if (/^a(ll)?$/i.test(typed)) return { decision: 'run' };
    return { decision: 'reject', reason: /^(no?)?$/i.test(typed) ? undefined : typed };
  } finally {
    prompt.close();
  }
}

/** For a command that takes a while: shows its progress, asks a person if there is one, and stops on Ctrl+C. */
export function liveContext(json: boolean): Pick<Context, 'signal' | 'emit' | 'ask'> & { end(): void } {
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => stop.abort());
  let showsProgress = false;
  const end = (): void => {
    if (showsProgress) process.stderr.write(CLEAR_LINE);
    showsProgress = false;
  };
  const emit = (event: LiveEvent): void => {
    end();
    if (event.type === 'run') showRunEvent(event);
    else if (event.type !== 'progress') showChatEvent(event, json);
    else if (process.stderr.isTTY) {
      const count = event.total ? ` ${event.done ?? 0}/${event.total}` : '';
      process.stderr.write(safeLine(event.text + count).slice(0, (process.stderr.columns || 80) - 1));
      showsProgress = true;
    }
  };
  // Runs side by side share one terminal.
  let asked: Promise<unknown> = Promise.resolve();
  const ask = (question: Question, signal?: AbortSignal): Promise<Answer> => {
    const answer = asked.then(end).then(() => askAtTerminal(question, signal));
    asked = answer.catch(() => {});
    return answer;
  };
  return { signal: stop.signal, emit, end, ask: process.stdin.isTTY && process.stderr.isTTY ? ask : undefined };
}
