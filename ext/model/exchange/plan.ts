import { textIn } from './fields';
import { isData, type Located, locate, type Skipped, type Source } from './item';
import { withSubtasks } from './subtasks';

/** `{title, goal, tasks}`, a list of tasks, or a list of `createPlan` and `addDetailedTask` messages. */
export function readPlan(records: Located[], skipped: Skipped[]): Source {
  let plan: Source['plan'];
  const tasks = records.flatMap(({ where, record: outer }): Located[] => {
    const record = [outer.proposal, outer.plan].find(isData) ?? outer;
    const { type, ...fields } = record;
    const list = record.tasks ?? outer.tasks;
    if (type === 'createPlan' || (records.length === 1 && Array.isArray(list))) {
      const title = textIn(record.title ?? record.name);
      if (title) plan = { title, goal: textIn(record.goal ?? record.description) };
      return Array.isArray(list) ? locate(list, skipped, 'task') : [];
    }
    return [{ where, record: type === 'addDetailedTask' ? fields : outer }];
  });
  return { format: 'plan', items: withSubtasks(tasks, skipped), skipped, plan };
}
