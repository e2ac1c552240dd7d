import { BoardError } from '../model/errors';
import { mergeText } from '../model/merge/text';
import { type FileChange, reverse, type Transaction } from './transaction';

export interface Step {
  label: string;
  changes: FileChange[];
}

const STEPS_KEPT = 100;

/** Takes back one change, and keeps what others have done to the file since. */
function takeBack(transaction: Transaction, done: FileChange): void {
  const change = reverse(done);
  const refuse = (): BoardError =>
    new BoardError('stale', `${done.path} has changed in the same place since, so this step was dropped.`);
  if ('movedFrom' in change) {
    if (!transaction.exists(change.movedFrom)) throw refuse();
    transaction.move(change.movedFrom, change.path);
    return;
  }
  const { path, before, after } = change;
  const now = transaction.read(path);
  const merged =
    before !== undefined && after !== undefined && now !== undefined ? mergeText(before, now, after) : undefined;
  if (now !== before && merged === undefined) throw refuse();
  transaction.write(path, now === before ? after : merged);
}

/** One person's changes in one open board. */
export class UndoHistory {
  readonly steps: Record<'undo' | 'redo', Step[]> = { undo: [], redo: [] };

  record(step: Step, as: 'undo' | 'redo' | 'new' = 'new'): void {
    if (step.changes.length === 0) return;
    if (as === 'new') this.steps.redo = [];
    const stack = this.steps[as === 'new' ? 'undo' : as];
    stack.push(step);
    stack.splice(0, stack.length - STEPS_KEPT);
  }

  /** Reverses the newest step of a stack and gives its label. */
  reverseLast(transaction: Transaction, stack: 'undo' | 'redo'): string {
    const step = this.steps[stack].pop();
    if (!step) throw new BoardError('not-found', `There is nothing to ${stack}.`);
    for (const change of step.changes.toReversed())
      if ('movedFrom' in change || change.before !== change.after) takeBack(transaction, change);
    return step.label;
  }
}
