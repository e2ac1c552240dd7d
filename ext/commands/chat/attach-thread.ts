import { dirname } from 'node:path';
import { estimateTokens } from '../../model/agents/conversation';
import { addSessionLink, SessionLog } from '../../model/agents/session-log';
import { uniqueBy } from '../../model/collections';
import { today } from '../../model/dates';
import { BoardError } from '../../model/errors';
import { newSessionLog, redactorFor } from '../../store/session-files';
import { ThreadFile } from '../../store/threads';
import { change, defineCommand, taskRef } from '../command';
import { threadRef } from './threads';

export const attachThread = defineCommand({
  summary:
    'Save a chat thread as a session log of a task: shortened, redacted, and without attached text or tool output',
  effect: 'write',
  input: { id: threadRef(), task: taskRef() },
  cli: { positional: ['id', 'task'], examples: ['thread attach last TASK-1'] },
  async run({ id, task: ref }, context): Promise<{ task: string; taskPath: string; log: string }> {
    const { location } = context.store;
    const { thread } = ThreadFile.require(location, id);
    const [entries, { title, mode, agent, backend, model }] = [thread.path(), thread.settings];
    if (entries.length === 0) throw new BoardError('invalid', 'This thread has no messages.');
    const apiKey = (await context.ai?.settings())?.apiKey;
    const pieces = uniqueBy(
      entries.flatMap((entry) => (entry.role === 'user' ? (entry.pieces ?? []) : [])),
      (piece) => piece.id,
    );
    const folders = [location.pathInRepository, ...pieces.flatMap(({ path }) => path ?? [])].map((path) =>
      dirname(path),
    );
    const log = new SessionLog(redactorFor([location.projectRoot], folders, apiKey));
    log.add({ type: 'context', pieces: pieces.map((piece) => ({ ...piece, tokens: estimateTokens(piece.text) })) });
    for (const entry of entries)
      if (entry.role !== 'note' && entry.role !== 'summary') log.add({ type: 'message', message: entry });

    const { result } = await change(context, 'attach thread', (transaction) => {
      const task = transaction.board.resolve(ref);
      const path = newSessionLog(location, task.id, 'chat');
      const fields = {
        task: task.id,
        agent: agent || 'chat',
        mode,
        backend: backend || undefined,
        model: model || undefined,
      };
      transaction.create(path, log.render(`Chat: ${title}`, fields), (text) => text);
      transaction.rewrite(task.path, (text) =>
        addSessionLink(text, task.path, `${today()} chat: ${log.summary(title)}`, path),
      );
      return { task: task.id, taskPath: task.path, log: path };
    });
    return result;
  },
});
