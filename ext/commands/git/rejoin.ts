import { addTo } from '../../model/collections';
import { splitLines, withEol } from '../../model/lines';
import { joinedText, type Lineage, lineagesOf, placeOf, versionsIn } from '../../model/merge/lineage';
import { findConflict } from '../../model/record';
import type { BoardRepository } from '../../store/versions/board-repository';
import { type SideChanges, STAGES, type Stages, setStages } from '../../store/versions/merge-state';

/** Tasks that git mixed up, and the path where it shows. */
interface Mistake {
  path: string;
  lineages: Lineage[];
}

type Read = (path: string) => string | undefined;

const pathsOf = (lineage: Lineage): string[] => versionsIn(lineage).map(({ file }) => file.path);
const isSameText = (one = '', other = ''): boolean => withEol(one, '\n') === withEol(other, '\n');

function stagesOf(lineage: Lineage, { changes }: SideChanges): Stages {
  const path = lineage.base?.file.path ?? '';
  const base = (changes.ours.get(path) ?? changes.theirs.get(path))?.before;
  const [ours, theirs] = (['ours', 'theirs'] as const).map((side) => {
    const version = lineage[side];
    return version && (version === lineage.base ? base : changes[side].get(version.file.path)?.after);
  });
  return { base, ours, theirs };
}

/** Conflicts that are between other files than they should be, or in another place. */
function wrongConflicts(lineages: Lineage[], sides: SideChanges, unmerged: Map<string, Stages>): Mistake[] {
  const byPathOrBlob = new Map<string, Lineage[]>();
  for (const lineage of lineages)
    for (const name of [...pathsOf(lineage), ...Object.values(stagesOf(lineage, sides))])
      if (name) addTo(byPathOrBlob, name, lineage);
  return [...unmerged].flatMap(([path, stages]) => {
    const concerned = [...new Set([path, ...Object.values(stages)].flatMap((name) => byPathOrBlob.get(name) ?? []))];
    const isRight = (lineage: Lineage): boolean =>
      placeOf(lineage) === path && STAGES.every((stage) => stagesOf(lineage, sides)[stage] === stages[stage]);
    return concerned.length === 0 || concerned.some(isRight) ? [] : { path, lineages: concerned };
  });
}

/** Edits of a moved or deleted task that git, with no conflict, dropped or made to another task. */
function strayEdits(lineages: Lineage[], read: Read, isLost: (lineage: Lineage, path: string) => boolean): Mistake[] {
  return (['ours', 'theirs'] as const).flatMap((mover) => {
    const editor = mover === 'ours' ? 'theirs' : 'ours';
    const edited = lineages.filter((one) => one.base && one[editor] && one[editor].text !== one.base.text);
    if (edited.length === 0) return [];
    const dropped = edited.flatMap((lineage) => {
      const path = lineage[mover] && placeOf(lineage);
      if (!path) return [];
      const [now, wanted = ''] = [read(path), joinedText(lineage)];
      const isDropped =
        now === undefined
          ? isLost(lineage, path)
          : isSameText(now, lineage[mover]?.text) && !isSameText(now, wanted) && findConflict(wanted) === undefined;
      return isDropped ? { path, lineages: [lineage] } : [];
    });
    const misplaced = lineages.flatMap((lineage) => {
      const version = lineage[mover];
      const now = version && version !== lineage.base ? read(version.file.path) : undefined;
      if (!version || !now || findConflict(now) !== undefined || isSameText(now, joinedText(lineage))) return [];
      const source = edited.find((one) => isSameText(now, joinedText({ ...one, [mover]: version })));
      // A second task with its id has a file of its own by now.
      const alone = lineage.base ? lineage : { [mover]: version };
      return source ? { path: version.file.path, lineages: [alone, source] } : [];
    });
    return [...dropped, ...misplaced];
  });
}

/** Those whose files hold nothing but what the merge put there. What somebody has typed since is theirs to finish. */
function untouched(mistakes: Mistake[], lineages: Lineage[], read: Read): Mistake[] {
  if (mistakes.length === 0) return [];
  const linesOf = (text = ''): string[] => splitLines(text).map((line) => line.trim());
  const known = new Set(
    lineages.flatMap((one) => [joinedText(one), ...versionsIn(one).map(({ text }) => text)]).flatMap(linesOf),
  );
  return mistakes.filter((mistake) =>
    [mistake.path, ...mistake.lineages.flatMap(pathsOf)]
      .flatMap((path) => linesOf(read(path)))
      .every((line) => known.has(line) || /^[<|=>]{7}/.test(line)),
  );
}

/**
 * Git follows a moved file by its likeness to others, and a folder by where its files went. Short tasks are all alike,
 * and an archive may be emptied. This puts the conflicts that git should have made in their place, and says whether it did.
 */
export async function rejoinMovedTasks(
  board: BoardRepository,
  sides: SideChanges,
  unmerged: Map<string, Stages>,
): Promise<boolean> {
  const lineages = lineagesOf(sides.versions);
  if (!lineages.some(({ base }) => base)) return false;
  // Once the merge is committed, a file that the work tree alone lacks was deleted by the user.
  const uncommitted = new Set(
    (board.git.operation ? [] : await board.git.status(board.folder)).map(({ path }) => path),
  );
  const { result: index } = await board.store.change((transaction) => {
    const read: Read = (path) => (board.store.readFile(path)?.error ? '\0' : transaction.read(path));
    const isLost = (lineage: Lineage, path: string): boolean =>
      !uncommitted.has(board.gitPath(path)) &&
      [lineage.ours, lineage.theirs].every(
        (version) => !version || transaction.board.named(version.file.id).length === 0,
      );
    const found = [...wrongConflicts(lineages, sides, unmerged), ...strayEdits(lineages, read, isLost)];
    const mistakes = untouched(found, lineages, read).filter((one) => !one.lineages.map(placeOf).includes(null));
    if (mistakes.length === 0) return new Map();

    // The edit of a deleted task may have gone into one of those conflicts, and would be lost with it.
    const unasked = lineages.filter((one) => one.base && placeOf(one) && isLost(one, placeOf(one) as string));
    const redone = new Set([...mistakes.flatMap((mistake) => mistake.lineages), ...unasked]);
    // Their old paths are cleared, and another task may belong at one of those by now.
    const byPlace = new Map(lineages.map((lineage) => [placeOf(lineage), lineage]));
    for (const lineage of redone)
      for (const path of pathsOf(lineage))
        if (!mistakes.some((mistake) => mistake.path === path)) redone.add(byPlace.get(path) ?? lineage);
    const files = new Map<string, Lineage | undefined>();
    for (const path of [...mistakes.map(({ path }) => path), ...[...redone].flatMap(pathsOf)])
      files.set(path, undefined);
    for (const lineage of redone) {
      const path = placeOf(lineage);
      if (path) files.set(path, lineage);
    }
    for (const [path, lineage] of files) transaction.write(path, lineage && joinedText(lineage));
    return new Map([...files].map(([path, lineage]) => [path, lineage ? stagesOf(lineage, sides) : {}]));
  });
  if (index.size > 0) await setStages(board, index);
  return index.size > 0;
}
