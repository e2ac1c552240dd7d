import { existsSync } from 'node:fs';
import { join } from 'node:path';
import picomatch from 'picomatch';
import * as z from 'zod/mini';
import { literal, splitOutput } from '../../git/raw';
import { findRepository } from '../../git/repository';
import { tryGit } from '../../git/run';
import { BoardError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { splitLines } from '../../model/lines';
import type { Workspace } from '../workspace';
import { defineTool, type Tool } from './tool';

const MOST_LINES = 200;
const MOST_FILES_AT_ONCE = 50;

const listing = (lines: readonly string[], none: string): string =>
  [
    ...lines.slice(0, MOST_LINES),
    ...(lines.length > MOST_LINES ? [`[${lines.length - MOST_LINES} more. Ask more narrowly.]`] : []),
  ].join('\n') || none;

async function filesBelow(workspace: Workspace, folder: string): Promise<{ prefix: string; files: string[] }> {
  const { path } = await workspace.visible(folder);
  const prefix = path && `${path}/`;
  return { prefix, files: (await workspace.files()).filter((file) => file.startsWith(prefix) || file === path) };
}

async function search(workspace: Workspace, query: string, folder: string, isRegex: boolean): Promise<string> {
  const scope = findRepository(workspace.root) ? ['--untracked'] : ['--no-index', '--exclude-standard'];
  const grep = async (flag: string, paths: string[]): Promise<string> => {
    const flags = [
      '-I',
      '-z',
      '--ignore-case',
      '--no-color',
      '--no-full-name',
      '--no-column',
      isRegex ? '-E' : '-F',
      flag,
    ];
    const { exitCode, stdout, stderr } = await tryGit(workspace.root, [
      'grep',
      ...scope,
      ...flags,
      '-e',
      query,
      '--',
      ...paths.map(literal),
    ]);
    if (exitCode > 1) throw new BoardError('invalid', stderr.trim());
    return stdout.toString();
  };
  const { prefix, files } = await filesBelow(workspace, folder);
  const visible = new Set(files);
  const matching = splitOutput(await grep('-l', [prefix.slice(0, -1)]), '\0').filter((path) => visible.has(path));
  const lines: string[] = [];
  // Every line of a file may match, so git gets only so many bytes at a time.
  while (matching.length > 0 && lines.length < MOST_LINES) {
    const batch = workspace.firstWithin(matching.slice(0, MOST_FILES_AT_ONCE), LIMITS.fileBytes);
    const [first] = matching.splice(0, batch.length || 1);
    const found = batch.length > 0 ? await grep('-n', batch) : `[${first} matches, but is too large to read.]`;
    lines.push(...found.split('\n', MOST_LINES + 1).filter(Boolean));
  }
  const shown = lines.slice(0, MOST_LINES).map((line) => line.slice(0, 300).replaceAll('\0', ':'));
  const hasMore = lines.length > MOST_LINES || matching.length > 0;
  return [...shown, ...(hasMore ? ['[There are more. Ask more narrowly.]'] : [])].join('\n') || 'Nothing matches.';
}

/** As many whole lines as fit, and where to go on. */
function someLines(text: string, from: number, to: number | undefined, room: number): string {
  const all = splitLines(text);
  const wanted = all.slice(from - 1, to);
  let used = 100;
  const tooMany = wanted.findIndex((line, index) => {
    used += line.length;
    return used > room && index > 0;
  });
  if (tooMany < 0) return wanted.join('') || `[Nothing there. The file has ${all.length} lines.]`;
  return `${wanted.slice(0, tooMany).join('')}[The file has ${all.length} lines. Go on with startLine ${from + tooMany}.]`;
}

export function readTools(workspace: Workspace): Tool[] {
  const folder = z.optional(z.string());
  const line = z.optional(z.number());
  const exists = (path: string): boolean => existsSync(join(workspace.root, path));
  return [
    defineTool(
      'readFile',
      'Read a text file, or some of its lines. Paths are from the project root.',
      { path: z.string(), startLine: line, endLine: line },
      ({ path, startLine, endLine }) => ({
        summary: `Read ${path}`,
        run: async (_, room) => someLines(await workspace.read(path), Math.max(1, startLine ?? 1), endLine, room),
      }),
    ),
    defineTool('listDir', 'List a folder.', { path: folder }, ({ path = '.' }) => ({
      summary: `List ${path}`,
      async run() {
        const { prefix, files } = await filesBelow(workspace, path);
        const names = new Set(files.map((file) => file.slice(prefix.length).replace(/\/.*/s, '/')));
        return listing(
          [...names].filter((name) => name && exists(prefix + name)),
          `${path} is not a folder with files in it.`,
        );
      },
    })),
    defineTool(
      'search',
      'Find lines that hold some text, in any letter case.',
      { query: z.string().check(z.minLength(1)), path: folder, regex: z.optional(z.boolean()) },
      ({ query, path = '.', regex = false }) => ({
        summary: `Search for ${query}`,
        run: () => search(workspace, query, path, regex),
      }),
    ),
    defineTool(
      'findFiles',
      'Find files by a glob such as src/**/*.ts, or by part of the name.',
      { pattern: z.string().check(z.minLength(1), z.maxLength(200)) },
      ({ pattern }) => ({
        summary: `Find ${pattern}`,
        async run() {
          if (pattern.split(/\*+/).length > 6) throw new BoardError('invalid', 'Use at most five wildcards.');
          const matches = /[*?{[]/.test(pattern)
            ? picomatch(pattern, { dot: true, nocase: true, noextglob: true, basename: !pattern.includes('/') })
            : (path: string): boolean => path.toLowerCase().includes(pattern.toLowerCase());
          return listing(
            (await workspace.files()).filter((path) => matches(path) && exists(path)),
            'No file matches.',
          );
        },
      }),
    ),
  ];
}
