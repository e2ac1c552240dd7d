import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { findProgram } from '../ai/process-tree';
import { type Launch, withInstructions, withJsonServer, withTomlServer } from '../model/agent-setup';
import { BoardError, ReadError } from '../model/errors';
import { lineNumber } from '../model/lines';
import { decode, staysInProject, writeAtomically } from '../store/files';
import { BOARD_FOLDER, type BoardLocation, isFolder, realPath, toPosix } from '../store/location';
import { copyProgram } from '../store/program-copy';
import { userStateFolder } from '../store/user-folders';

interface AgentSetup {
  /** From the project's folder. */
  written: string[];
  /** False where the configuration names this machine's paths, because `agent-board` is not on the PATH. */
  isPortable: boolean;
  /** The same for a person to read. */
  note: string;
}

const ONE_MACHINE =
  'The agent-board command is not on your PATH, so the configuration names paths on this machine. Before you commit it, install the command and run "agent-board init --agents".';

/** Claude Code's file is always written, and the others only where the project has their folder. */
const CLIENT_FILES = {
  '.mcp.json': withJsonServer,
  '.cursor/mcp.json': withJsonServer,
  '.gemini/settings.json': withJsonServer,
  '.codex/config.toml': withTomlServer,
};

/** Clients cannot start npm's shims on Windows, and `npx` and `npm run` add to the PATH only for a moment. */
const isOnPath = (): boolean =>
  process.platform !== 'win32' && /^(?!.*\/\.bin\/)./.test(findProgram('agent-board') ?? '');

function edited(location: BoardLocation, file: string, edit: (text: string) => string): string | undefined {
  if (!staysInProject(location, file))
    throw new BoardError('io', `${file} leads out of the project through a link, so nothing was written.`);
  const { text, error } = existsSync(file) ? decode(readFileSync(file)) : { text: '' };
  try {
    if (error) throw error;
    return [edit(text)].find((after) => after !== text);
  } catch (cause) {
    if (!(cause instanceof ReadError)) throw cause;
    throw new BoardError(
      'unreadable',
      `${file}:${lineNumber(text, cause.offset)}: ${cause.message} Nothing was changed.`,
    );
  }
}

/** Tells outside agents about the board. A file that cannot be read stops it before any is written. */
export function setUpAgents(location: BoardLocation, programFolder: string): AgentSetup {
  const isUsual = basename(location.folder) === BOARD_FOLDER;
  const project = isUsual ? dirname(location.folder) : location.projectRoot;
  const folder = toPosix(relative(project, location.folder)) || '.';
  const args = ['mcp', ...(isUsual ? [] : ['--dir', folder])];
  const isPortable = isOnPath();
  // An extension's own folder changes with each update.
  const copy = join(userStateFolder(), 'program');
  const launch: Launch = isPortable
    ? { command: 'agent-board', args }
    : {
        command: process.execPath,
        args: [join(copy, 'cli.js'), ...args],
        ...(process.versions.electron && { env: { ELECTRON_RUN_AS_NODE: '1' } }),
      };

  const edits = Object.entries(CLIENT_FILES)
    .filter(([path]) => dirname(path) === '.' || isFolder(join(project, dirname(path))))
    .map(([path, withServer]) => ({ path, edit: (text: string) => withServer(text, launch) }));
  const changes = [{ path: 'AGENTS.md', edit: (text: string) => withInstructions(text, `${folder}/`) }, ...edits]
    .map(({ path, edit }) => ({ path, text: edited(location, join(project, path), edit) }))
    .filter(({ text }) => text !== undefined);
  if (!isPortable) copyProgram(programFolder, copy);
  for (const { path, text } of changes) writeAtomically(realPath(join(project, path)), text as string);
  const written = changes.map(({ path }) => path);
  const done = written.length > 0 ? `Wrote ${written.join(', ')}.` : 'Outside agents are already set up.';
  return { written, isPortable, note: isPortable ? done : `${done} ${ONE_MACHINE}` };
}
