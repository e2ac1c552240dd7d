import type { Board } from '../board';
import { BoardError } from '../errors';
import { fileNameOf, idInFileName, idKey, parseId, withNumber } from '../ids';
import { applySplices, type Splice, spliceBetween } from '../lines';
import type { Task } from '../task';
import { readTask } from '../task-read';
import { editTask } from '../task-write';
import { isWholeMention, type Mention, mentionsIn } from './mentions';

/** A task on its way to another id. */
export class Rename {
  readonly id: string;
  /** The file follows, if it is named after the id. */
  readonly path: string;
  /** With two tasks under one id, nobody knows which of them a reference means. */
  readonly movesReferences: boolean;

  constructor(
    private readonly board: Board,
    readonly task: Task,
    typed: string,
  ) {
    const wanted = typed.trim();
    const isNumber = /^\d{1,9}$/.test(wanted) && parseId(task.id);
    this.id = isNumber ? withNumber(task.id, Number(wanted)) : wanted;
    // Some boards name their tasks with words. Those are references in fields only.
    const isWords = !/\d/.test(task.id) && /^(?!(none|null)$)[a-z][\w-]{0,100}$/i.test(wanted);
    if (!isNumber && !isWords && !isWholeMention(wanted))
      throw new BoardError('invalid', `"${wanted}" would not be found in text. An id looks like TASK-12.`);
    const other = board.named(this.id).find(({ path }) => path !== task.path);
    if (other) throw new BoardError('invalid', `${other.path} already has the id ${other.id}.`);
    this.movesReferences = board.named(task.id).every(({ path }) => path === task.path);
    this.path = this.newPath();
  }

  /** The task's file and the folder of its run logs. */
  get moves(): [from: string, to: string][] {
    const logs = (id: string): string => `sessions/${id}`;
    const all: [string, string][] = [[this.task.path, this.path]];
    if (this.movesReferences && /^\w[\w.-]*$/.test(this.task.id)) all.push([logs(this.task.id), logs(this.id)]);
    return all.filter(([from, to]) => from !== to);
  }

  private newPath(): string {
    const { path, id } = this.task;
    const name = fileNameOf(path);
    const start = name.toLowerCase() === `${id}.md`.toLowerCase() ? name.slice(0, -3) : idInFileName(path);
    if (!start || (idKey(start) !== idKey(id) && !this.board.named(start).some((task) => task.path === path)))
      return path;
    // Other tools find their tasks by the shape of the name, so only the number changes where it can.
    const [before, after] = [parseId(id), parseId(this.id)];
    const keepsShape = start !== id && after && after.prefix === before?.prefix && !after.digits.includes('.');
    const rest = name.slice(start.length).replace(/^ (copy( \d+)?|\(\d+\)|- Copy)(?=\.md$)/, '');
    return path.slice(0, -name.length) + (keepsShape ? withNumber(start, Number(after.digits)) : this.id) + rest;
  }

  /** What changes in one file of the board, in the order of its text. */
  splicesFor(path: string, text: string): Splice[] {
    const isOwn = path === this.task.path;
    const isMeant = ({ id, field }: Mention): boolean =>
      (isOwn && field === 'id') || (this.movesReferences && this.board.find(id)?.path === this.task.path);
    const links = this.linksToFile(text);
    const linkStarts = new Set(links.map(({ start }) => start));
    const splices = mentionsIn(text, isOwn || this.board.at(path) !== undefined)
      .filter((mention) => isMeant(mention) && !linkStarts.has(mention.start))
      .map(({ start, end }) => ({ start, end, text: this.id }))
      .concat(links)
      .sort((a, b) => a.start - b.start);
    const renamed = applySplices(text, splices);
    if (!isOwn || readTask(this.path, renamed).key === idKey(this.id)) return splices;
    return [spliceBetween(text, editTask(renamed, { set: { id: this.id } }))];
  }

  /** Markdown links by file name, where that is more than the id. */
  private linksToFile(text: string): Splice[] {
    const [before, after] = [this.task.path, this.path].map(fileNameOf) as [string, string];
    if (before === after || before === `${this.task.id}.md`) return [];
    return [...text.matchAll(/(\]\(<?(?:[^()<>:\n]{0,200}\/)?)([^()<>/\n]{1,255}\.md)/g)].flatMap((link) => {
      const [, opening = '', name = ''] = link;
      const spell = [String, encodeURI].find((spelling) => spelling(before) === name);
      const start = link.index + opening.length;
      return spell ? { start, end: start + name.length, text: spell(after) } : [];
    });
  }
}
