import { addTo } from '../model/collections';
import { today } from '../model/dates';
import { BoardError } from '../model/errors';
import { findCycles, formatPath } from '../model/graph';
import { numberInSeries } from '../model/ids';
import { linkedFirst } from '../model/linked-first';
import type { Stage } from '../model/stages';
import { ARCHIVE } from '../model/task';
import { newTaskText } from '../model/task-new';
import { editTask, type TaskEdit } from '../model/task-write';
import { reserveForNewTasks } from '../store/id-ledger';
import type { BoardLocation } from '../store/location';
import type { Transaction } from '../store/transaction';
import { makeRoom } from './placement';
import { type TaskFields, toTaskEdit } from './task-fields';

/** What a task brings along that already had a life elsewhere. Its links may form cycles or lead nowhere. */
export interface Carried {
  stage: Stage;
  /** Its place among the new tasks of its stage. */
  order: number;
  archived: boolean;
  /** Set for a task that keeps its id. */
  kept?: Created;
  /** Written as it is, in place of the draft's fields. */
  edit: TaskEdit;
  /** Gives the body once the new tasks have ids. `idOf` takes a `ref`, or an id on the board. */
  bodyWith?: (idOf: (ref: string) => string) => string;
  /** Finished YAML. */
  ownKeys: string;
}

export interface Draft extends TaskFields {
  title: string;
  /** What `dependsOn` and `parent` of the other new tasks call it. It wins over an id on the board. */
  ref?: string;
  /** The text to start from, in place of a blank task. */
  text?: string;
  carried?: Carried;
}

export interface Created {
  id: string;
  path: string;
}

/** Another new task, or the id to write. */
type Link = Draft | string;

interface Links {
  dependsOn: Link[];
  parent: Link[];
}

const draftsAmong = (links: Link[] = []): Draft[] => links.filter((link) => typeof link !== 'string');

/** Says which of several tasks a refusal is about. */
function mapNamed<T>(tasks: readonly Draft[], work: (task: Draft) => T): T[] {
  return tasks.map((task) => {
    try {
      return work(task);
    } catch (error) {
      if (!(error instanceof BoardError) || tasks.length === 1) throw error;
      throw new BoardError(
        error.code,
        `"${(task.carried ? task.title : (task.ref ?? task.title)).slice(0, 80)}": ${error.message}`,
      );
    }
  });
}

function resolveLinks({ board }: Transaction, tasks: readonly Draft[]): Map<Draft, Links> {
  const byRef = new Map<string, Draft>();
  for (const task of tasks) {
    if (!task.ref) continue;
    if (byRef.has(task.ref)) throw new BoardError('invalid', `Two new tasks are both called "${task.ref}".`);
    byRef.set(task.ref, task);
  }
  const linksOf = ({ carried }: Draft, written: readonly string[]): Link[] => {
    const refs = written.flatMap((ref) =>
      byRef.has(ref) || carried ? ref : ref.split(',').map((part) => part.trim()),
    );
    return [...new Set(refs.filter(Boolean).map((ref) => byRef.get(ref) ?? (carried ? ref : board.resolve(ref).id)))];
  };
  const parentRefs = ({ parent }: Draft): string[] => (parent && parent.trim() !== 'none' ? [parent] : []);
  return new Map(
    mapNamed(tasks, (task) => [
      task,
      { dependsOn: linksOf(task, task.dependsOn ?? []), parent: linksOf(task, parentRefs(task)) },
    ]),
  );
}

function refuseCycles(links: Map<Draft, Links>): void {
  const fresh = [...links.keys()].filter((task) => !task.carried);
  for (const kind of ['dependsOn', 'parent'] as const) {
    const edges = new Map(fresh.map((task) => [task, draftsAmong(links.get(task)?.[kind])]));
    const [cycle] = findCycles(fresh, (task) => edges.get(task) ?? []);
    if (cycle)
      throw new BoardError(
        'cycle',
        `That would make a cycle: ${formatPath(cycle.map(({ ref, title }) => ({ id: ref ?? title })))}.`,
      );
  }
}

/** Each task goes to the end of its stage, in the order given. */
function placeAll(transaction: Transaction, tasks: readonly Draft[]): Map<Draft, TaskEdit['set']> {
  const { board, conventions } = transaction;
  const stageOf = ({ stage, carried }: Draft): Stage =>
    carried?.stage ?? (stage === undefined ? (board.settings.stages[0] as Stage) : board.resolveStage(stage));
  const columns = new Map<string, Draft[]>();
  mapNamed(tasks, (task) => addTo(columns, stageOf(task).id, task));
  const places = new Map<Draft, TaskEdit['set']>();
  for (const column of columns.values()) {
    const stage = stageOf(column[0] as Draft);
    const ranks = makeRoom(transaction, stage, {}, column.length);
    column.sort((a, b) => (a.carried?.order ?? 0) - (b.carried?.order ?? 0));
    for (const [index, task] of column.entries())
      places.set(task, { stage: conventions.stage(stage), rank: ranks[index] });
  }
  return places;
}

async function nameAll(
  transaction: Transaction,
  location: BoardLocation,
  tasks: readonly Draft[],
): Promise<Map<Draft, Created>> {
  const { board, conventions } = transaction;
  const keptIds = tasks.flatMap(({ carried }) => carried?.kept?.id ?? []);
  const highest = keptIds.reduce(
    (most, id) => Math.max(most, numberInSeries(id, board.idSeries)),
    conventions.highestNumber(),
  );
  let number = await reserveForNewTasks(transaction, location, highest, tasks.length - keptIds.length);
  return new Map(
    tasks.map((task) => {
      const { id, path } = task.carried?.kept ?? conventions.newTask(number++, task.title);
      return [task, { id, path: (task.carried?.archived ? ARCHIVE : '') + path }];
    }),
  );
}

/** Creates tasks that may depend on, or be subtasks of, each other and the tasks on the board. */
export async function createTasks(
  transaction: Transaction,
  location: BoardLocation,
  tasks: readonly Draft[],
): Promise<Created[]> {
  const { keyFor } = transaction.conventions;
  const links = resolveLinks(transaction, tasks);
  refuseCycles(links);
  const edits = mapNamed(
    tasks,
    (task) => task.carried?.edit ?? toTaskEdit(transaction, undefined, { ...task, dependsOn: [], parent: undefined }),
  );
  const places = placeAll(transaction, tasks);
  // Last, so that a refusal uses up no ids.
  const names = await nameAll(transaction, location, tasks);
  const idOf = (link: Link): string => (typeof link === 'string' ? link : (names.get(link) as Created).id);

  const idsByRef = new Map(tasks.map((task) => [task.ref, idOf(task)]));

  const texts = new Map<Draft, string>();
  const linked = (task: Draft): Draft[] => draftsAmong(Object.values(links.get(task) as Links).flat());
  for (const [index, task] of tasks.entries()) {
    const { id } = names.get(task) as Created;
    const { dependsOn, parent } = links.get(task) as Links;
    const { set, lists, ...rest } = edits[index] as TaskEdit;
    const edit: TaskEdit = {
      ...rest,
      body: task.carried?.bodyWith?.((ref) => idsByRef.get(ref) ?? ref) ?? rest.body,
      set: { created: today(), ...places.get(task), ...set, id, parent: parent.map(idOf)[0] },
      lists: { ...lists, dependsOn: { map: String, add: dependsOn.map(idOf) } },
    };
    texts.set(
      task,
      task.text === undefined ? newTaskText(edit, keyFor, task.carried?.ownKeys) : editTask(task.text, edit, keyFor),
    );
  }
  // If the process is killed halfway, the tasks that were written lack none that they link to.
  for (const [index, task] of linkedFirst(tasks, linked).entries()) {
    transaction.create((names.get(task) as Created).path, texts.get(task) as string);
    await transaction.advance('Preparing', index + 1, tasks.length);
  }
  return [...names.values()];
}
