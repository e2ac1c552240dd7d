import { BoardError } from '../model/errors';
import { type Command, defineCommand } from './command';

const reversing = (stack: 'undo' | 'redo', summary: string): Command<Record<never, never>, { label: string }> =>
  defineCommand({
    summary,
    effect: 'write',
    input: {},
    async run(_, { store, history }) {
      if (!history)
        throw new BoardError(
          'invalid',
          `Only an open board can ${stack}. Use git to take back a change made elsewhere.`,
        );
      const { result: label, changes } = await store.change((transaction) => history.reverseLast(transaction, stack));
      history.record({ label, changes }, stack === 'undo' ? 'redo' : 'undo');
      return { label };
    },
  });

export const undo = reversing('undo', 'Take back the last change made in this open board');
export const redo = reversing('redo', 'Make the last undone change again');
