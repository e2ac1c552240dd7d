import { idKey } from '../ids';
import { splitLines } from '../lines';
import type { TaskFile } from '../task';
import { readTask } from '../task-read';
import { editTask, type TaskEdit } from '../task-write';

/** New ids by the key of the old one. */
export type NewIds = ReadonlyMap<string, string>;

/** The three versions of a file that tell whose a reference in it is. */
export interface Authorship {
  own: string;
  base: string | undefined;
  other: string | undefined;
}

/** An id in running text, but not inside a branch name such as `TASK-8-login` or a subtask's id. */
const ID_IN_TEXT = /(?<![\w-])[a-z]{1,16}-\d{1,9}(?:\.\d{1,9})*(?!\w|-\w)/gi;

const renumberText = (text: string, ids: NewIds): string => text.replace(ID_IN_TEXT, (id) => ids.get(idKey(id)) ?? id);

/** Points one side's references at the new ids. With no `authorship`, all of them are that side's. */
export function renumberReferences(text: string, ids: NewIds, series: string, authorship?: Authorship): string {
  const newIdOf = (id: string): string | undefined => ids.get(idKey(id)) ?? ids.get(series + idKey(id));
  const read = (version = ''): TaskFile => readTask('task.md', version);
  const [now, own, base, other] = [
    read(text),
    read(authorship?.own ?? text),
    read(authorship?.base),
    read(authorship?.other),
  ];
  const lists = (task: TaskFile, id: string): boolean =>
    task.dependsOn?.some((item) => newIdOf(item) === newIdOf(id)) ?? false;
  const isOwn = (id: string): boolean => newIdOf(id) !== undefined && lists(own, id) && !lists(base, id);

  // Lines first, while they are still as their author wrote them. Fields are set apart, since `8` is a reference there.
  const foreign = new Set(
    splitLines(`${authorship?.base ?? ''}\n${authorship?.other ?? ''}`).map((line) => line.trim()),
  );
  const written = authorship && new Set(splitLines(authorship.own).map((line) => line.trim()));
  const isOwnLine = (line: string): boolean => !written || (written.has(line.trim()) && !foreign.has(line.trim()));
  const rewritten = splitLines(text)
    .map((line) => (isOwnLine(line) ? renumberText(line, ids) : line))
    .join('');
  if (now.unreadable) return rewritten;

  // Where both sides added the same id, each meant its own task.
  const wanted = (now.dependsOn ?? []).flatMap((id) =>
    !isOwn(id) ? [id] : [...(lists(other, id) ? [id] : []), newIdOf(id) as string],
  );
  const present = read(rewritten).dependsOn ?? [];
  const target = (item: string): string | undefined =>
    wanted.includes(item) ? item : [newIdOf(item)].find((id) => id && wanted.includes(id) && !present.includes(id));
  const kept = present.map(target);
  const edit: TaskEdit = { lists: { dependsOn: { map: target, add: wanted.filter((id) => !kept.includes(id)) } } };
  if (now.parent && now.parent === own.parent && now.parent !== base.parent)
    edit.set = { parent: newIdOf(now.parent) ?? now.parent };
  return editTask(rewritten, edit);
}
