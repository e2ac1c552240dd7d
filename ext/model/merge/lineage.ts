import { fileNameOf } from '../ids';
import type { Version } from '../plan/diff';
import type { TaskFile } from '../task';
import { mergeValue, renderSegments, type Side } from './segments';
import { mergeTask } from './task';

/** One task as it was and as each side has it. A new task has no base, and a side that deleted it has no version. */
export type Lineage = Partial<Record<'base' | Side, Version>>;

/** The tasks that one side changed, before and after. */
export type SideVersions = [before: Version[], after: Version[]];

const SIDES = ['ours', 'theirs'] as const;

export const nameOf = ({ title, created }: TaskFile): string => `${title}\n${created}`;

/** A task may get a new title or, from `resolve`, a new id. With both it is another task. */
export const isSameTask = (one: TaskFile, other: TaskFile): boolean =>
  one.key === other.key || nameOf(one) === nameOf(other);

/** From the surest sign to the weakest. */
const IDENTITIES: ((file: TaskFile) => string)[] = [
  (file) => `${file.path}\n${nameOf(file)}`,
  (file) => `${file.key}\n${nameOf(file)}`,
  nameOf,
  ({ path }) => path,
  ({ key }) => key,
];

/** What one side made of each task that it changed, by the old path, and the tasks that it added. */
export function follow([before, after]: SideVersions): {
  became: Map<string, Version | undefined>;
  added: Set<Version>;
} {
  const became = new Map<string, Version | undefined>(before.map(({ file }) => [file.path, undefined]));
  const added = new Set(after);
  for (const identity of IDENTITIES) {
    const candidates = new Map([...added].map((version) => [identity(version.file), version]));
    for (const { file } of before) {
      const found = became.get(file.path) ? undefined : candidates.get(identity(file));
      if (found && added.delete(found)) became.set(file.path, found);
    }
  }
  return { became, added };
}

/** The tasks that a side moved, deleted or added, paired by what they are. Git pairs files by how alike they look. */
export function lineagesOf(sides: Record<Side, SideVersions>): Lineage[] {
  const followed = { ours: follow(sides.ours), theirs: follow(sides.theirs) };
  const lineages = new Map<string, Lineage>();
  for (const base of SIDES.flatMap((side) => sides[side][0])) {
    const { path } = base.file;
    const [ours, theirs] = SIDES.map((side) =>
      followed[side].became.has(path) ? followed[side].became.get(path) : base,
    );
    if (ours?.file.path !== path || theirs?.file.path !== path) lineages.set(path, { base, ours, theirs });
  }
  // Apart, since a new task may have the path that a renumbered one had.
  const added = new Map<string, Lineage>();
  for (const side of SIDES)
    for (const version of followed[side].added)
      added.set(version.file.path, { ...added.get(version.file.path), [side]: version });
  return [...lineages.values(), ...added.values()];
}

export const versionsIn = ({ base, ours, theirs }: Lineage): Version[] =>
  [base, ours, theirs].filter((version) => version !== undefined);

/** Where the task belongs. Undefined if it is deleted, and null if the sides moved it to different folders. */
export function placeOf({ base, ours, theirs }: Lineage): string | undefined | null {
  if (!base || !ours || !theirs) {
    const left = ours ?? theirs;
    return left === base ? undefined : left?.file.path;
  }
  const paths = [base, ours, theirs].map(({ file }) => file.path);
  const merged = (part: (path: string) => string): string | undefined =>
    mergeValue(...(paths.map(part) as [string, string, string]));
  const folder = merged((path) => path.slice(0, -fileNameOf(path).length));
  return folder === undefined ? null : folder + (merged(fileNameOf) ?? fileNameOf(ours.file.path));
}

/** The file that a merge leaves for it, with markers around what is in conflict. */
export function joinedText({ base, ours, theirs }: Lineage): string | undefined {
  if (!ours || !theirs || ours.text === theirs.text) return (ours ?? theirs)?.text;
  return base
    ? mergeTask(base.text, ours.text, theirs.text).text
    : renderSegments([{ field: 'file', ours: ours.text, theirs: theirs.text }]);
}
