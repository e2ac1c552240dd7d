import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isLive, type RunState } from '../model/agents/run';
import { runFolder } from './claims';
import { readJson, writeAtomically } from './files';
import { type BoardLocation, isFolder } from './location';
import { isLocked } from './lock';

const STATE_FILE = 'state.json';

/** A run whose process has died reads as interrupted. */
function stateIn(folder: string): RunState | undefined {
  const read = (): RunState | undefined => readJson<RunState>(join(folder, STATE_FILE));
  const first = read();
  if (!first || !isLive(first) || isLocked(folder)) return first;
  // It may have ended properly between the two looks.
  const run = read();
  return run && isLive(run) ? { ...run, state: 'interrupted', text: 'Its window or process closed.' } : run;
}

/** The latest run of each task, for all worktrees and processes. */
export class RunStates {
  constructor(private readonly location: BoardLocation) {}

  of(id: string): RunState | undefined {
    return stateIn(runFolder(this.location, id));
  }

  all(): RunState[] {
    const folder = join(this.location.sharedFolder, 'runs');
    const runs = isFolder(folder) ? readdirSync(folder).flatMap((name) => stateIn(join(folder, name)) ?? []) : [];
    return runs.sort((a, b) => Date.parse(a.startedAt) - Date.parse(b.startedAt));
  }

  save(run: RunState): void {
    writeAtomically(join(runFolder(this.location, run.id), STATE_FILE), JSON.stringify(run), { flush: false });
  }

  /** For a task whose branch is gone. */
  forget(id: string): void {
    rmSync(join(runFolder(this.location, id), STATE_FILE), { force: true });
  }

  /** A run looks for this file, so that any process can stop it. */
  stopFile(id: string): string {
    return join(runFolder(this.location, id), 'stop');
  }
}
