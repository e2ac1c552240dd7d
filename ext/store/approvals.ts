import { join } from 'node:path';
import { readJson, writeAtomically } from './files';
import { type BoardLocation, nameFor, realPath } from './location';
import { withLock } from './lock';
import { userStateFolder } from './user-folders';

/** Apart, so that a path or a backend that was approved cannot come back as a command. `commands` has MCP servers too. */
export type ApprovalKind = 'commands' | 'places';

/** The exact values that this user has approved for this repository. They are kept where no clone can write. */
export class Approvals {
  private readonly folder: string;
  private readonly file: string;

  constructor(location: BoardLocation, kind: ApprovalKind = 'commands') {
    this.folder = join(
      userStateFolder(),
      'approvals',
      nameFor(realPath(location.repository?.commonDir ?? location.folder)),
    );
    this.file = join(this.folder, kind === 'places' ? 'approved.json' : 'commands.json');
  }

  list(): string[] {
    return readJson<string[]>(this.file) ?? [];
  }

  set(value: string, isApproved: boolean): Promise<void> {
    return withLock(this.folder, async () => {
      const others = this.list().filter((known) => known !== value);
      writeAtomically(this.file, JSON.stringify(isApproved ? [...others, value] : others));
    });
  }
}
