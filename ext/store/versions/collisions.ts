import { isUtf8 } from 'node:buffer';
import { literal } from '../../git/raw';
import type { FileVersion } from '../../git/rebase-rewrite';
import { fileNameOf, idInFileName, idKey, numberInSeries, withNumber } from '../../model/ids';
import { type NewIds, renumberReferences } from '../../model/merge/renumber';
import type { Side } from '../../model/merge/segments';
import type { Version } from '../../model/plan/diff';
import { readTask } from '../../model/task-read';
import { editTask } from '../../model/task-write';
import type { BoardRepository } from './board-repository';
import { carriedAt } from './carried';
import type { Joining, SideChanges } from './merge-state';

/** Two tasks that got one id. */
export interface Collision extends Record<Side, Version> {
  /** The side that is not yet upstream, whose task gets a new id. */
  yields: Side;
}

/** The text that both copies of a task came from, if `start` took it to a branch before it was ever committed. */
export function carriedAncestor(board: BoardRepository, path: string, texts: Record<Side, string>): string | undefined {
  const ancestor = carriedAt(board, path)?.text;
  const [original, ours, theirs] = [ancestor ?? '', texts.ours, texts.theirs].map((text) => readTask(path, text).title);
  return ancestor !== undefined && ours === original && theirs === original ? ancestor : undefined;
}

/** How widely the commit that added a file is known. */
async function reach(board: BoardRepository, joining: Joining, side: Side, path: string): Promise<number> {
  const { git, store } = board;
  const first =
    (await git.ask(
      'log',
      '--format=%H',
      '--diff-filter=A',
      '--max-count=1',
      joining[side],
      '--',
      literal(board.gitPath(path)),
    )) || joining[side];
  const holders = (
    (await git.ask('for-each-ref', '--format=%(refname)', `--contains=${first}`, 'refs/heads', 'refs/remotes')) ?? ''
  )
    .split('\n')
    .filter(Boolean);
  const bases = (await git.refs()).findBase(store.settings.read().git.base).filter(({ ref }) => holders.includes(ref));
  if (bases.some(({ remote }) => remote)) return 3;
  // No branch holds what was pulled straight from an address.
  return holders.every((ref) => ref.startsWith('refs/heads/')) && holders.length > 0 ? bases.length : 2;
}

export async function findCollisions(
  board: BoardRepository,
  joining: Joining,
  { versions }: SideChanges,
): Promise<Collision[]> {
  const newTasks = (side: Side): Map<string, Version> => {
    const [before, after] = versions[side];
    const old = new Set(before.map(({ file }) => file.key));
    return new Map(after.filter(({ file }) => !old.has(file.key)).map((version) => [version.file.key, version]));
  };

  const theirNew = newTasks('theirs');
  const found: Collision[] = [];
  for (const [key, mine] of newTasks('ours')) {
    const other = theirNew.get(key);
    if (
      !other ||
      other.text === mine.text ||
      carriedAncestor(board, mine.file.path, { ours: mine.text, theirs: other.text })
    )
      continue;
    const isOursLater =
      !joining.isReplay &&
      (await reach(board, joining, 'ours', mine.file.path)) < (await reach(board, joining, 'theirs', other.file.path));
    found.push({ ours: mine, theirs: other, yields: isOursLater ? 'ours' : 'theirs' });
  }
  return found;
}

/** What a renumbering does to one side's files. */
export class Renumbering {
  constructor(
    private readonly board: BoardRepository,
    readonly ids: NewIds,
    readonly series: string,
  ) {}

  /** The new id if this file is one of the renumbered tasks. */
  private newIdOf(path: string, text: string): string | undefined {
    return this.board.isTask(this.board.gitPath(path)) ? this.ids.get(readTask(path, text).key) : undefined;
  }

  /** Where a task or a log in `sessions/` goes. Undefined for a file that stays. */
  newPath(path: string, text: string): string | undefined {
    const [, owner = '', rest] = /^sessions\/([^/]+)(\/.*)/.exec(path) ?? [];
    if (this.ids.has(idKey(owner))) return `sessions/${this.ids.get(idKey(owner))}${rest}`;
    const id = this.newIdOf(path, text);
    if (!id) return undefined;
    const [name, start] = [fileNameOf(path), idInFileName(path)];
    const renamed = start && withNumber(start, numberInSeries(id, this.series));
    return path.slice(0, -name.length) + (renamed ? renamed + name.slice(start?.length) : `${id}.md`);
  }

  /** For a file in which every reference is this side's. */
  newText(path: string, text: string): string {
    const id = this.newIdOf(path, text);
    const renumbered = renumberReferences(text, this.ids, this.series);
    const file = readTask(this.newPath(path, text) ?? path, renumbered);
    return id && !file.unreadable && file.key !== idKey(id) ? editTask(renumbered, { set: { id } }) : renumbered;
  }

  readonly rewrite = ({ path: gitPath, bytes }: FileVersion): FileVersion => {
    const [path, text] = [this.board.pathOf(gitPath), bytes.toString()];
    const isText = /\.md$/i.test(path) && isUtf8(bytes);
    return {
      path: this.board.gitPath(this.newPath(path, text) ?? path),
      bytes: isText ? Buffer.from(this.newText(path, text)) : bytes,
    };
  };
}
