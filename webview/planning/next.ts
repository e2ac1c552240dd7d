import { call } from '../host';
import { attempt, openTask, showToast } from '../state/actions';

/** Opens the task to work on next, and says why. */
export async function showNext(): Promise<void> {
  const task = await attempt(call('next', {}));
  if (task) openTask(task);
  if (task !== undefined)
    showToast({ text: task ? `${task.id} is next: ${task.reasons.join('; ')}.` : 'No task is ready and free.' });
}
