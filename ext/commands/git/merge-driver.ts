import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { readGitFile } from '../../git/repository';
import { toPosix } from '../../store/location';
import { copyProgram } from '../../store/program-copy';
import type { BoardRepository } from '../../store/versions/board-repository';

const PROGRAM = 'agent-board/program';

/** For git's shell, where `%` is also a placeholder. */
const quoted = (path: string): string => `'${toPosix(path).replaceAll("'", "'\\''").replaceAll('%', '%%')}'`;

/** A C-style quoted pattern, with the folder's own wildcards turned off. */
const attributeLine = ({ folder }: BoardRepository): string =>
  `${JSON.stringify(`/${folder && `${folder.replace(/[*?[\\]/g, '\\$&')}/`}**/*.md`)} merge=agent-board`;

export const hasMergeDriver = (board: BoardRepository): boolean =>
  readGitFile(board.git.repository.commonDir, 'info', 'attributes')?.includes(attributeLine(board)) ?? false;

/** Only this clone's own git folder changes, since git never clones a driver. */
export async function installMergeDriver(board: BoardRepository, programFolder: string): Promise<void> {
  const { commonDir } = board.git.repository;
  copyProgram(programFolder, join(commonDir, PROGRAM), 'quick');
  // Asked each time, since a clone may move, or be opened both in a container and outside it.
  const program = `"$(git rev-parse --git-common-dir)/${PROGRAM}/cli.js"`;
  // Our program exits with 0 or 3. After anything else it did not run, and git alone would keep only our side.
  const run = (node: string): string =>
    `${node} ${program} merge-driver %O %A %B 2>/dev/null; case $? in 0) exit 0;; 3) exit 1;; esac`;
  const command = [
    run(`ELECTRON_RUN_AS_NODE=1 ${quoted(process.execPath)}`),
    run('node'),
    'git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B',
  ].join('; ');
  await board.git.run(['config', '--local', 'merge.agent-board.name', 'Agent Board tasks, by field']);
  await board.git.run(['config', '--local', 'merge.agent-board.driver', command]);
  mkdirSync(join(commonDir, 'info'), { recursive: true });
  if (!hasMergeDriver(board)) appendFileSync(join(commonDir, 'info', 'attributes'), `\n${attributeLine(board)}\n`);
}
