import { idKey, parseId } from '../ids';
import { FORMATS, type Item, type Source } from './item';
import type { Target } from './links';

/** Code and addresses, where an id is part of something else. */
const VERBATIM = /^[ \t]*(?<fence>```|~~~)[\s\S]*?(?:^[ \t]*\k<fence>|(?![\s\S]))|`[^`\n]*`|:\/\/\S*|\]\(\S*/;
const KEY = /(?<![\w/.@=-])(?<name>\w+(?:-\w+){1,8}(?:\.\d+){0,8})(?![\w/-]|\.\w)/;
const PATTERNS: Partial<Record<Source['format'], RegExp>> = {
  github: /(?<![\w/&])#(?<name>\d+)\b/,
  'task-master': /\b(?:task|subtask(?= #?\d+\.\d)) #?(?<name>\d+(?:\.\d+)?)(?!\w|\.\d)/,
};

export type RewriteMentions = (item: Item, text: string, idOf: (target: Target) => string) => string;

/** Points the source's ids in running text at the tasks that they became. `onBoard` knows those of earlier imports. */
export function mentionRewriter(
  { format, items }: Source,
  onBoard: (name: string) => string | undefined,
): RewriteMentions {
  const byId = new Map(items.toReversed().flatMap((item) => (item.id ? [[idKey(item.id), item] as const] : [])));
  const pattern = new RegExp(`${VERBATIM.source}|${(PATTERNS[format] ?? KEY).source}`, 'gim');
  const find = (name: string, { id = '' }: Item): Target | undefined => {
    if (FORMATS[format].uniqueIds) return byId.get(idKey(name)) ?? onBoard(name);
    // An id such as `fix-login` is also plain words.
    if (!parseId(name)) return undefined;
    const tag = format === 'task-master' ? id.slice(0, id.lastIndexOf('/') + 1) : '';
    return byId.get(idKey(tag + name));
  };
  return (item, text, idOf) =>
    text.replace(pattern, (written, _fence, name?: string) => {
      const target = name && find(name, item);
      if (!target) return written;
      // "Task 2" may also be a step of the text's own, so those words stay.
      return format === 'task-master' ? `${written} (${idOf(target)})` : idOf(target);
    });
}
