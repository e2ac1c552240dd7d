import { BoardError } from '../model/errors';

/** What git said, and the next step. */
const NEXT_STEPS: [RegExp, string][] = [
  [
    /tell me who you are|unable to auto-detect email|empty ident|no (email|name) was given/i,
    'Git does not know who you are. Set "git config user.name" and "git config user.email", then try again.',
  ],
  [
    /would be overwritten|local changes to the following/i,
    'Uncommitted changes are in the way. Commit or stash them, then try again.',
  ],
  [
    /index\.lock|Unable to create .*\.lock/i,
    'Another git command is running. Wait for it; if there is none, remove the lock file.',
  ],
  [/dubious ownership/i, 'Git does not trust this repository, because another user owns it.'],
  [
    /sparse-checkout definition/i,
    'Your sparse checkout leaves these files out. Add their folder with "git sparse-checkout add".',
  ],
  [
    /^fatal: (CR)?LF would be replaced/im,
    '"core.safecrlf" refuses these line ends. Give the folder "text=auto eol=lf" in .gitattributes, or convert the file.',
  ],
  [
    /no merge base|unrelated histories/i,
    'The two have no commit in common. In a shallow clone, run "git fetch --unshallow".',
  ],
  [/gpg failed|failed to sign|signing/i, 'The commit could not be signed. Check that signing works in a terminal.'],
  [/non-fast-forward|fetch first/i, 'The remote has commits that you lack. Pull them, then try again.'],
  [
    /Authentication failed|Permission denied \(|could not read (Username|Password)/i,
    'The remote wants a login. Push once from a terminal to set it up.',
  ],
  [
    /Could not resolve host|unable to access|Could not read from remote/i,
    'The remote cannot be reached. Check the network and "git remote -v".',
  ],
  [
    /already (checked out|used by worktree)/i,
    'That branch is open in another worktree. Work there, or remove that worktree.',
  ],
  [
    /cannot lock ref .* exists/i,
    'Another branch\'s name is in the way. Rename it, or change "git.branch" in board.yaml.',
  ],
  [
    /bad revision|unknown revision|Not a valid (object|commit)|bad object|ambiguous argument/i,
    'Git does not know that branch or commit. Check its name, or fetch it.',
  ],
  [/contains modified or untracked files/i, 'The worktree has uncommitted work. Commit or discard it first.'],
];

export function gitFailure(command: string, output: string): BoardError {
  const said = output
    .split('\n')
    .filter((line) => line.trim() && !line.startsWith('hint:'))
    .slice(-12)
    .join('\n');
  const runsHooks = ['commit', 'merge', 'push'].includes(command);
  const fallback = runsHooks
    ? `Git or one of its hooks refused the ${command}. Mend what it reports, then try again.`
    : `"git ${command}" failed. Mend what it reports, then try again.`;
  return new BoardError(
    'git',
    `${NEXT_STEPS.find(([pattern]) => pattern.test(output))?.[1] ?? fallback}${said && `\n${said}`}`,
  );
}
