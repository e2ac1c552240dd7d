import { join } from 'node:path';
import { readJson, writeAtomically } from './files';
import { type BoardLocation, nameFor, realPath } from './location';
import { withLock } from './lock';
import { userStateFolder } from './user-folders';

/** The exact values that this user has approved for this repository. They are kept where no clone can write. */
export class Approvals {
  private readonly folder: string;

  constructor(location: BoardLocation) {
    this.folder = join(
      userStateFolder(),
      'approvals',
      nameFor(realPath(location.repository?.commonDir ?? location.folder)),
    );
  }

  list(): string[] {
    return readJson<string[]>(join(this.folder, 'approved.json')) ?? [];
  }

  set(value: string, isApproved: boolean): Promise<void> {
    return withLock(this.folder, async () => {
      const others = this.list().filter((known) => known !== value);
      writeAtomically(join(this.folder, 'approved.json'), JSON.stringify(isApproved ? [...others, value] : others));
    });
  }
}
