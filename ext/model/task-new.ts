import { editCriteria, setDescription } from './body-edit';
import { blankTask, isBare, type KeyFor, type ListField, type ScalarField, type TaskEdit } from './task-write';
import { FIELDS, type Field } from './vocabulary';
import { formatList, formatScalar } from './yaml/splice';

function formatField(field: Field, { set, lists }: TaskEdit): string | undefined {
  const items = lists?.[field as ListField]?.add;
  if (items?.length) return formatList(items, { bare: items.every((item) => isBare(field, item)) });
  const value = set?.[field as ScalarField];
  return value ? formatScalar(value, { bare: isBare(field, value) }) : undefined;
}

/**
 * What `editTask` makes of a blank task, without parsing the YAML again for each field. `ownKeys` is finished YAML
 * that follows our keys.
 */
export function newTaskText(edit: TaskEdit, keyFor: KeyFor, ownKeys = ''): string {
  const [head = '', blankBody = ''] = blankTask(keyFor).split(/(?<=\n)---\n/);
  const lines = head.split('\n');
  for (const field of FIELDS) {
    const yaml = formatField(field, edit);
    if (yaml === undefined) continue;
    const key = `${keyFor(field)}:`;
    const index = lines.findIndex((line) => line.startsWith(key));
    if (index < 0) lines.push(`${key} ${yaml}`, '');
    else lines[index] = `${key} ${yaml}`;
  }
  const frontmatter = `${lines.join('\n')}${ownKeys && `\n${ownKeys}`}---\n`;
  let text = frontmatter + (edit.body ?? blankBody);
  if (edit.criteria) text = editCriteria(text, frontmatter.length, edit.criteria);
  return edit.description ? setDescription(text, frontmatter.length, edit.description) : text;
}
