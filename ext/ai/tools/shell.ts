import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod/mini';
import { BoardError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { environmentWithoutKeys, startProcess } from '../process-tree';
import type { Workspace } from '../workspace';
import { defineTool, type Tool } from './tool';

export interface CommandResult {
  isOk: boolean;
  /** How it ended, such as `exit status 1`. */
  ending: string;
  output: string;
}

/** Runs a line in the shell with no input, no API keys and a time limit. Of long output it keeps the start and the end. */
export async function runShell(
  command: string,
  cwd: string,
  seconds: number,
  signal: AbortSignal,
): Promise<CommandResult> {
  signal.throwIfAborted();
  const { child, stop } = startProcess(command, undefined, {
    cwd,
    env: { ...environmentWithoutKeys(), NO_COLOR: '1' },
  });
  const half = LIMITS.commandOutputCharacters / 2;
  let [head, tail, total, isLate] = ['', '', 0, false];
  const hear = (chunk: string): void => {
    const room = half - head.length;
    head += chunk.slice(0, room);
    tail = (tail + chunk.slice(room)).slice(-half);
    total += chunk.length;
  };
  child.stdin.end();
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', hear);
  const timer = setTimeout(() => {
    isLate = true;
    stop();
  }, seconds * 1000);
  signal.addEventListener('abort', stop);
  try {
    const [status] = await once(child, 'close');
    signal.throwIfAborted();
    const gap = total > 2 * half ? `\n[${total - 2 * half} characters left out]\n` : '';
    const ending = isLate ? `stopped at its limit of ${seconds} seconds` : `exit status ${status ?? 'none (killed)'}`;
    return { isOk: status === 0, ending, output: stripVTControlCharacters(head + gap + tail).trim() };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
  }
}

export const commandTool = (workspace: Workspace): Tool =>
  defineTool(
    'runCommand',
    `Run a ${process.platform === 'win32' ? 'cmd.exe' : 'sh'} command in the project root. It gets no input, and nothing that it starts stays running.`,
    { command: z.string().check(z.minLength(1)), timeoutSeconds: z.optional(z.number().check(z.positive())) },
    ({ command, timeoutSeconds = LIMITS.commandSeconds }) => ({
      summary: `Run ${command}`,
      question: { kind: 'shell', title: 'Run a command', detail: command, note: `In ${workspace.root}` },
      async run(signal) {
        const { isOk, ending, output } = await runShell(
          command,
          workspace.root,
          Math.min(timeoutSeconds, LIMITS.longestCommandSeconds),
          signal,
        );
        if (isOk) return output || '[No output]';
        throw new BoardError('io', `${output}\n[${ending}]`.trim());
      },
    }),
  );
