import { splitOutput } from './raw';

export interface Divergence {
  ahead: number;
  behind: number;
  /** Absent where the histories do not meet, as in a shallow clone. */
  mergeBase: string | undefined;
  /** The base itself once stood on this commit, so the branch is either fast-forwarded or has no commit yet. */
  isOnMainLine: boolean;
}

/** Where each branch stands against the base, worked out from one listing rather than one git process a branch. */
export class CommitGraph {
  private readonly ids: string[];
  private readonly numbers: Map<string, number>;
  private readonly parents: number[][];
  private readonly inBase: Set<number>;
  private readonly mainLine = new Set<number>();
  private readonly sharedCounts = new Map<string, number>();

  /** `listing` is from `rev-list --parents --topo-order`. */
  constructor(listing: string, baseTips: string[]) {
    const rows = splitOutput(listing).map((line) => line.split(' '));
    this.ids = rows.map(([id]) => id as string);
    this.numbers = new Map(this.ids.map((id, number) => [id, number]));
    this.parents = rows.map((row) => this.numbersOf(row.slice(1)));
    const tips = this.numbersOf(baseTips);
    this.inBase = new Set(tips);
    for (const commit of this.inBase) for (const parent of this.parents[commit] ?? []) this.inBase.add(parent);
    for (const tip of tips)
      for (let at: number | undefined = tip; at !== undefined; at = this.parents[at]?.[0]) this.mainLine.add(at);
  }

  private numbersOf(ids: string[]): number[] {
    return ids.flatMap((id) => this.numbers.get(id) ?? []);
  }

  /** Children come before their parents, so one pass marks all ancestors. */
  private countAncestors(commits: number[]): number {
    const key = commits.join();
    if (!this.sharedCounts.has(key)) {
      const marks = new Uint8Array(this.ids.length);
      let count = 0;
      for (const commit of commits) marks[commit] = 1;
      for (let at = commits[0] ?? marks.length; at < marks.length; at++) {
        if (marks[at] === 0) continue;
        count++;
        for (const parent of this.parents[at] as number[]) marks[parent] = 1;
      }
      this.sharedCounts.set(key, count);
    }
    return this.sharedCounts.get(key) as number;
  }

  divergence(tip: string): Divergence {
    const reached = new Set(this.numbersOf([tip]));
    const shared: number[] = [];
    for (const commit of reached) {
      if (this.inBase.has(commit)) shared.push(commit);
      else for (const parent of this.parents[commit] ?? []) reached.add(parent);
    }
    shared.sort((a, b) => a - b);
    return {
      ahead: reached.size - shared.length,
      behind: this.inBase.size - this.countAncestors(shared),
      mergeBase: this.ids[shared[0] ?? -1],
      isOnMainLine: this.mainLine.has(this.numbers.get(tip) ?? -1),
    };
  }
}
