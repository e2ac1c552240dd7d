import { BoardError } from '../errors';
import type { Problem } from '../task';
import { didYouMean, fold, isDeviceName, memoize, slug } from '../words';

/** A plan or a sprint. Its tasks name it, so its own file does not change when they come and go. */
export interface Group {
  id: string;
  name: string;
  goal: string;
  /** Counts up as they are created. */
  order: number;
  path: string;
  problems: Problem[];
  unreadable: boolean;
}

export type GroupField = 'sprint' | 'plan';

/** Equal for `Sprint 3`, `sprint-03` and `3`, but not for `1.2` and `12`. */
const nameKey = memoize((name) =>
  fold(name.replace(/(?<=\d)[\s._-]+(?=\d)/g, '.')).replace(/^(?:sprint)?0*(?=\d)/, ''),
);

/** A name that is no record's, and words that inputs take in place of an id. */
const RESERVED = /^(readme|current|none|next|backlog|null|true|false|n-a|)$/;

/** A board's plans or its sprints. */
export class Groups<T extends Group> {
  private readonly byKey = new Map<string, T>();

  constructor(
    readonly field: GroupField,
    readonly all: readonly T[],
    /** The one that `current` means. */
    private readonly pickCurrent: () => T | undefined,
  ) {
    for (const group of all) this.byKey.set(nameKey(group.name), group);
    for (const group of all) this.byKey.set(nameKey(group.id), group);
  }

  get current(): T | undefined {
    return this.pickCurrent();
  }

  /** The one that a task's field names, by id or by name. */
  named(value: string | null): T | undefined {
    return value === null ? undefined : this.byKey.get(nameKey(value));
  }

  /** The one that a person means. */
  find(ref: string): T | undefined {
    return fold(ref) === 'current' ? this.current : (this.named(ref) ?? this.all.find(({ path }) => path === ref));
  }

  resolve(ref = 'current'): T {
    const found = this.find(ref);
    if (found) return found;
    const { field, all } = this;
    const ids = all.map(({ id }) => id);
    const hint =
      all.length === 0
        ? ` Create one with "agent-board ${field} create".`
        : didYouMean(ref, ids) || ` "agent-board ${field} list" shows them.`;
    const missing =
      fold(ref) === 'current' ? `no ${field === 'sprint' ? 'active ' : ''}${field}` : `no ${field} "${ref}"`;
    throw new BoardError('not-found', `There is ${missing}.${hint}`);
  }

  /** The id follows the name, so two clones give one id only to what both have called the same. */
  newId(name: string): string {
    const wanted = slug(name);
    const base =
      RESERVED.test(wanted) || isDeviceName(wanted) || /^[\d-]+$/.test(wanted)
        ? slug(`${this.field} ${wanted}`)
        : wanted;
    const isTaken = (id: string): boolean =>
      this.named(id) !== undefined || this.all.some(({ path }) => path.toLowerCase().endsWith(`/${id}.md`));
    let id = base;
    for (let copy = 2; isTaken(id); copy++) id = `${base}-${copy}`;
    return id;
  }

  get nextOrder(): number {
    return Math.floor(this.all.reduce((most, { order }) => Math.max(most, order), 0)) + 1;
  }
}
