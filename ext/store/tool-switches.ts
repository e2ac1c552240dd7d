import { join } from 'node:path';
import { readJson, writeAtomically } from './files';
import type { BoardLocation } from './location';
import { withLock } from './lock';

/** The servers and tools that this user has turned on or off. They are kept where no clone can write. */
export class ToolSwitches {
  private readonly folder: string;
  private readonly states: Map<string, boolean>;

  constructor(location: BoardLocation) {
    this.folder = join(location.sharedFolder, 'tools');
    this.states = new Map(this.read());
  }

  private read(): [string, boolean][] {
    return readJson<[string, boolean][]>(join(this.folder, 'switches.json')) ?? [];
  }

  /** `name` is a tool's name as a model sees it, or `serverSwitch(…)`. */
  isOn(name: string, byDefault = true): boolean {
    return this.states.get(name) ?? byDefault;
  }

  set(name: string, isOn: boolean): Promise<void> {
    return withLock(this.folder, async () =>
      writeAtomically(join(this.folder, 'switches.json'), JSON.stringify([...new Map(this.read()).set(name, isOn)])),
    );
  }
}

export const serverSwitch = (server: string): string => `server:${server}`;
