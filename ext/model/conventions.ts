import type { Board } from './board';
import { commonest } from './collections';
import { fileNameOf, idInFileName, numberInSeries, parseId, withNumber } from './ids';
import type { Stage } from './stages';
import { isArchived, type TaskFile } from './task';
import { type Field, kindOf, PRIORITIES, type Priority, priorityOf } from './vocabulary';
import { slug } from './words';

/** The keys, spellings and file names that a board already uses, so that what is written fits in. */
export class Conventions {
  private readonly keys = new Map<Field, string>();

  private readonly hasOtherKeys: boolean;

  constructor(private readonly board: Board) {
    this.hasOtherKeys = board.files.some((file) => file.keys);
  }

  readonly keyFor = (field: Field): string => {
    const usedFor = (file: TaskFile): string | undefined =>
      file.keys?.[field] ?? (file[field] === undefined ? undefined : field);
    if (!this.keys.has(field))
      this.keys.set(field, (this.hasOtherKeys && commonest(this.board.files, usedFor)) || field);
    return this.keys.get(field) as string;
  };

  stage(stage: Stage): string {
    const { files, tasks, settings } = this.board;
    const used =
      stage.spelling ?? commonest(files, (file, index) => (tasks[index]?.stage === stage.id ? file.stage : undefined));
    if (used !== undefined || settings.stagesFrom === 'board') return used ?? stage.id;
    return commonest(files, (file) => (file.stage === undefined ? undefined : /^[A-Z]/.test(file.stage)))
      ? stage.name
      : stage.id;
  }

  priority(priority: Priority): string {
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
    return commonest(this.board.files, (file) => file.assignees?.[0]?.startsWith('@')) ? '@' : '';
  }

  private lastWithKey(prefix: string): TaskFile | undefined {
    let last: TaskFile | undefined;
    for (const file of this.board.files) if (file.key.startsWith(prefix) && (!last || file.key > last.key)) last = file;
    return last;
  }

  /** The id and path of a new task, after the pattern of the newest one. */
  newTask(number: number, title: string): { id: string; path: string } {
    const { files, idSeries } = this.board;
    const newest = this.lastWithKey(`${idSeries} `);
    const id = newest ? withNumber(newest.id, number) : `TASK-${number}`;

    const folderOf = (file: TaskFile): string => file.path.slice(0, file.path.lastIndexOf('/') + 1);
    const isOpenFolder = (folder: string): boolean =>
      !isArchived(folder) && !folder.split('/').some((name) => kindOf(name));
    const folders = files.some((file) => folderOf(file) === '') ? [] : files.map(folderOf);
    const folder = commonest(folders, (name) => (isOpenFolder(name) ? name : undefined)) ?? '';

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
