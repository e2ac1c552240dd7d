import { userInfo } from 'node:os';
import { join } from 'node:path';
import { GitService } from '../../git/git-service';
import { today } from '../../model/dates';
import { readJson, writeAtomically } from '../../store/files';
import { type BoardLocation, nameFor } from '../../store/location';
import { userStateFolder } from '../../store/user-folders';

export interface PersonalNotes {
  day: string;
  /** On that day. */
  requests: number;
  /** Prompts that got a good answer at the first try, newest first. */
  patterns: { prompt: string; score: number }[];
  /** Components from good answers, until they are on the disk and the board has them. */
  awaited: { name: string; example?: string }[];
}

const gitUsers = new Map<string, Promise<string | undefined>>();

function gitUser({ repository }: BoardLocation): Promise<string | undefined> | undefined {
  if (repository && !gitUsers.has(repository.root))
    gitUsers.set(repository.root, new GitService(repository).ask('config', '--default=', 'user.name'));
  return repository && gitUsers.get(repository.root);
}

/** What the coach keeps for one user in one repository. It lies in the user's state folder, out of git. */
export class Personal {
  private constructor(private readonly file: string) {}

  static async of(location: BoardLocation, user?: string): Promise<Personal> {
    const name = user || process.env.AGENT_BOARD_USER || (await gitUser(location)) || userInfo().username;
    return new Personal(join(userStateFolder(), 'coach', `${nameFor(location.sharedFolder)}-${nameFor(name)}.json`));
  }

  read(): PersonalNotes {
    const { day, requests = 0, patterns = [], awaited = [] } = readJson<Partial<PersonalNotes>>(this.file) ?? {};
    return { day: today(), requests: day === today() ? requests : 0, patterns, awaited };
  }

  change(edit: (notes: PersonalNotes) => Partial<PersonalNotes>): void {
    const notes = this.read();
    writeAtomically(this.file, JSON.stringify({ ...notes, ...edit(notes) }), { flush: false });
    for (const listener of Personal.listeners) listener();
  }

  static readonly listeners = new Set<() => void>();
}
