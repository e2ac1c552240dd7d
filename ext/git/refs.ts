import { BoardError } from '../model/errors';
import { splitOutput } from './raw';

export interface Branch {
  /** In full, so that a tag or a file of the same name cannot be taken for it. */
  ref: string;
  /** Without the remote. */
  name: string;
  remote: string | undefined;
  commit: string;
  isCurrent: boolean;
}

export const labelOf = ({ remote, name }: Pick<Branch, 'remote' | 'name'>): string =>
  remote ? `${remote}/${name}` : name;

/** Local and fetched branches, the most recently used first. */
export class Refs {
  static readonly LISTING = [
    'for-each-ref',
    '--sort=-committerdate',
    '--format=%(HEAD)%09%(objectname)%09%(refname)%09%(symref)',
    'refs/heads',
    'refs/remotes',
  ];

  readonly branches: Branch[] = [];
  private readonly remoteDefaults = new Map<string, string>();

  constructor(listing: string) {
    for (const line of splitOutput(listing)) {
      const [head, commit = '', ref = '', target] = line.split('\t');
      const [, remote, name = ''] = /^refs\/(?:heads|remotes\/([^/]+))\/(.*)/.exec(ref) ?? [];
      if (target && remote) this.remoteDefaults.set(remote, target.slice(`refs/remotes/${remote}/`.length));
      else this.branches.push({ ref, name, remote, commit, isCurrent: head === '*' });
    }
  }

  get current(): Branch | undefined {
    return this.branches.find((branch) => branch.isCurrent);
  }

  /** The local branch of that name first, then its copies on remotes. */
  named(name: string): Branch[] {
    const place = ({ remote }: Branch): number => (remote === undefined ? 0 : remote === 'origin' ? 1 : 2);
    return this.branches
      .filter((branch) => branch.name === name || labelOf(branch) === name)
      .sort((a, b) => place(a) - place(b));
  }

  /** The branch that work starts from and merges into, with its copies on remotes. With no usual name, it is the least recently used. */
  findBase(configured: string | null): Branch[] {
    const usual = [
      this.remoteDefaults.get('origin'),
      ...this.remoteDefaults.values(),
      'main',
      'master',
      'trunk',
      'develop',
    ];
    const names = configured ? [configured] : [...usual, this.branches.findLast((branch) => !branch.remote)?.name];
    return names.map((name) => (name === undefined ? [] : this.named(name))).find((copies) => copies.length > 0) ?? [];
  }

  base(configured: string | null): Branch {
    const [base] = this.findBase(configured);
    if (base) return base;
    if (this.branches.length === 0)
      throw new BoardError('git', 'The repository has no commits yet. Make the first with "agent-board commit".');
    throw new BoardError(
      'git',
      `There is no branch "${configured ?? 'main'}" to start from. Fetch it, or set "git.base" in board.yaml.`,
    );
  }
}
