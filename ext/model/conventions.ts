import type { Board } from './board';
import { commonest } from './collections';
import { fileNameOf, idInFileName, numberInSeries, parseId, withNumber } from './ids';
import type { Stage } from './stages';
import { isArchived, type TaskFile } from './task';
import { type Field, kindOf, PRIORITIES, type Priority, priorityOf } from './vocabulary';
import { slug } from './words';

/** The keys, spellings and file names that a board already uses, so that what is written fits in. */
export class Conventions {
  private readonly answers = new Map<string, unknown>();

  private readonly hasOtherKeys: boolean;

  constructor(private readonly board: Board) {
    this.hasOtherKeys = board.files.some((file) => file.keys);
  }

  /** Each question takes a pass over the board, and a batch asks it for every task. */
  private once<T>(question: string, answer: () => T): T {
    if (!this.answers.has(question)) this.answers.set(question, answer());
    return this.answers.get(question) as T;
  }

  readonly keyFor = (field: Field): string => {
    if (!this.hasOtherKeys) return field;
    const usedFor = (file: TaskFile): string | undefined =>
      file.keys?.[field] ?? (file[field] === undefined ? undefined : field);
    return this.once(`key ${field}`, () => commonest(this.board.files, usedFor) ?? field);
  };

  stage(stage: Stage): string {
    return this.once(`stage ${stage.id}`, () => this.spellStage(stage));
  }

  priority(priority: Priority): string {
    return this.once(`priority ${priority}`, () => this.spellPriority(priority));
  }

  private spellStage(stage: Stage): string {
    const { files, tasks, settings } = this.board;
    const used =
      stage.spelling ?? commonest(files, (file, index) => (tasks[index]?.stage === stage.id ? file.stage : undefined));
    if (used !== undefined || settings.stagesFrom === 'board') return used ?? stage.id;
    return commonest(files, (file) => (file.stage === undefined ? undefined : /^[A-Z]/.test(file.stage)))
      ? stage.name
      : stage.id;
  }

  private spellPriority(priority: Priority): string {
    const used = commonest(this.board.files, (file) =>
      file.priority && priorityOf(file.priority) === priority ? file.priority : undefined,
    );
    if (used) return used;
    const sample = commonest(this.board.files, (file) => file.priority) ?? '';
    const numbered = /^(p?)\d$/i.exec(sample);
    if (numbered) return `${numbered[1]}${PRIORITIES.indexOf(priority)}`;
    if (/^[A-Z]+$/.test(sample)) return priority.toUpperCase();
    return /^[A-Z]/.test(sample) ? priority.replace(/^./, (first) => first.toUpperCase()) : priority;
  }

  /** `@` on a board that writes it before names. */
  personPrefix(): string {
    return this.once('person', () =>
      commonest(this.board.files, (file) => file.assignees?.[0]?.startsWith('@')) ? '@' : '',
    );
  }

  private lastWithKey(prefix: string): TaskFile | undefined {
    let last: TaskFile | undefined;
    for (const file of this.board.files) if (file.key.startsWith(prefix) && (!last || file.key > last.key)) last = file;
    return last;
  }

  private usualFolder(): string {
    const { files } = this.board;
    const folderOf = (file: TaskFile): string => file.path.slice(0, file.path.lastIndexOf('/') + 1);
    const isOpenFolder = (folder: string): boolean =>
      !isArchived(folder) && !folder.split('/').some((name) => kindOf(name));
    const folders = files.some((file) => folderOf(file) === '') ? [] : files.map(folderOf);
    return commonest(folders, (name) => (isOpenFolder(name) ? name : undefined)) ?? '';
  }

  /** The id and path of a new task, after the pattern of the newest one. */
  newTask(number: number, title: string): { id: string; path: string } {
    const { idSeries } = this.board;
    const newest = this.once('newest', () => this.lastWithKey(`${idSeries} `));
    const id = newest ? withNumber(newest.id, number) : `TASK-${number}`;

    const folder = this.once('folder', () => this.usualFolder());

    // Other tools find their tasks by the shape of the name. Ours never follows the title.
    const start = newest && idInFileName(newest.path);
    const isOurs = !newest || (idSeries === '' && /^TASK-/.test(newest.id) && start === newest.id);
    if (isOurs || !newest || !start || !parseId(start)) return { id, path: `${folder}${id}.md` };
    const separator = /^( - |[-_ ])/.exec(fileNameOf(newest.path).slice(start.length))?.[0];
    return {
      id,
      path: `${folder}${withNumber(start, number)}${separator ? separator + (slug(title) || 'task') : ''}.md`,
    };
  }

  /** The highest number among ids, file names and references. */
  highestNumber(): number {
    const { files, idSeries } = this.board;
    let highest = 0;
    const see = (id: string | undefined): void => {
      highest = Math.max(highest, numberInSeries(id, idSeries));
    };
    // Keys sort as their numbers do, so only the last of each series needs reading.
    const [own, plain] = [`${idSeries} `, ' '].map((prefix) => this.lastWithKey(prefix));
    for (const file of [own, plain]) see(file?.id);
    for (const { id, path, parent, dependsOn } of files) {
      if (!(path.length === id.length + 3 && path.startsWith(id))) see(idInFileName(path));
      see(parent);
      dependsOn?.forEach(see);
    }
    return highest;
  }
}
