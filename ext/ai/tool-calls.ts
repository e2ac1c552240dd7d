import { cutMiddle, type ToolCall, type ToolMessage, type ToolOutcome } from '../model/agents/conversation';
import { BoardError, messageOf } from '../model/errors';
import { oneLine } from '../model/lines';
import { didYouMean, fold } from '../model/words';
import type { Permissions } from './permissions';
import type { Tool } from './tools/tool';

/** Never repaired: a call that was cut off would then write half a file. */
export function argumentsOf({ arguments: json }: ToolCall): Record<string, unknown> | undefined {
  try {
    const parsed: unknown = JSON.parse(json.trim() || '{}');
    const value: unknown = typeof parsed === 'string' ? JSON.parse(parsed) : parsed;
    return typeof value === 'object' && value !== null && !Array.isArray(value)
      ? (value as Record<string, unknown>)
      : undefined;
  } catch {
    return undefined;
  }
}

/** Calls that a small model wrote into its text, where the server failed to take them out. */
export function callsInText(text: string): ToolCall[] {
  const written = text
    .trimEnd()
    .split(/<tool_call>|\[TOOL_REQUEST\]/)
    .slice(1);
  if (!/(<\/tool_call>|\[END_TOOL_REQUEST\])$/.test(written.at(-1) ?? '')) return [];
  return written.map((part) => {
    const json = part.replace(/(<\/tool_call>|\[END_TOOL_REQUEST\])[\s\S]*/, '');
    const call = argumentsOf({ id: '', name: '', arguments: json });
    const name = /"name"\s*:\s*"([^"]*)"/.exec(json)?.[1] ?? '';
    return {
      id: '',
      name: String(call?.name ?? name),
      arguments: call ? JSON.stringify(call.arguments ?? call.parameters ?? {}) : json,
    };
  });
}

export interface CallSetting {
  tools: readonly Tool[];
  permissions: Permissions;
  signal: AbortSignal;
  /** The most characters of a result. */
  room: number;
  onStart(summary: string, acts: boolean): void;
}

/** Checks one call, gets its approval, and runs it. Whatever goes wrong becomes the result. */
export async function answerCall(
  call: ToolCall,
  { tools, permissions, signal, room, onStart }: CallSetting,
): Promise<ToolMessage> {
  let [summary, hasStarted] = [call.name, false];
  const result = (outcome: ToolOutcome, content: string): ToolMessage => ({
    role: 'tool',
    callId: call.id,
    name: call.name,
    content: cutMiddle(content, room),
    outcome,
    summary,
  });
  try {
    signal.throwIfAborted();
    const tool =
      tools.find(({ name }) => name === call.name) ?? tools.find(({ name }) => fold(name) === fold(call.name));
    const names = tools.map(({ name }) => name);
    if (!tool)
      return result(
        'failed',
        `There is no tool "${call.name}".${didYouMean(call.name, names)} You have: ${names.join(', ') || 'none'}.`,
      );
    const args = argumentsOf(call);
    if (!args)
      return result(
        'failed',
        `The arguments are not a valid JSON object. Call ${tool.name} again with arguments that fit ${JSON.stringify(tool.schema)}`,
      );
    if (typeof args.path === 'string') summary = oneLine(`${tool.name} ${args.path}`);
    const action = await tool.prepare(args);
    summary = oneLine(action.summary);
    const denial = action.question && (await permissions.denial(action.question, signal));
    if (denial) return result(denial.outcome, denial.reason);
    signal.throwIfAborted();
    hasStarted = true;
    onStart(summary, action.question !== undefined);
    return result('done', await action.run(signal, room));
  } catch (error) {
    if (signal.aborted) return result(hasStarted ? 'failed' : 'rejected', 'Stopped by the user.');
    return result(error instanceof BoardError && error.code === 'unapproved' ? 'refused' : 'failed', messageOf(error));
  }
}
