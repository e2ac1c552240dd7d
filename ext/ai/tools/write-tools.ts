import { existsSync, lstatSync, mkdirSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { structuredPatch } from 'diff';
import * as z from 'zod/mini';
import { BoardError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { eolOf, keepLineEndings, splitLines, withEol } from '../../model/lines';
import { writeAtomically } from '../../store/files';
import type { Workspace } from '../workspace';
import { type Action, defineTool, refusal, type Tool } from './tool';

/** A unified diff without its file names. One that is too costly to find shows the file as replaced. */
export function patchOf(before: string, after: string): string {
  const marked = (mark: string, text: string): string[] =>
    splitLines(text).map((line) => mark + line.replace(/\r?\n$/, ''));
  const patch = structuredPatch('', '', before, after, '', '', { context: 3, timeout: 500 });
  const lines = patch?.hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
  return (lines ?? [...marked('-', before), ...marked('+', after)]).join('\n');
}

/** `change` gives the new text, or undefined to delete. What is written is exactly what was shown. */
async function fileChange(
  workspace: Workspace,
  given: string,
  change: (before: string | undefined) => string | undefined,
): Promise<Action> {
  const { path, file } = workspace.locate(given);
  // A withheld file could be guessed at through edits, and git could not bring it back.
  const current = async (): Promise<string | undefined> => (existsSync(file) ? workspace.read(given) : undefined);
  const before = await current();
  const after = change(before);
  if (Buffer.byteLength(after ?? '') > LIMITS.fileBytes)
    throw refusal(`A file may have ${LIMITS.fileBytes / 1024 ** 2} MB at most.`);
  const summary = `${before === undefined ? 'Create' : after === undefined ? 'Delete' : 'Change'} ${path}`;
  if (before === after) return { summary, run: async () => `${path} is like that already.` };
  return {
    summary,
    question: { kind: 'write', title: summary, patch: patchOf(before ?? '', after ?? '') },
    async run() {
      if (workspace.locate(given).file !== file || (await current()) !== before)
        throw new BoardError('stale', `${path} changed while this waited for approval. Read it again.`);
      if (after === undefined) rmSync(file);
      else writeAtomically(file, after);
      return `${after === undefined ? 'Deleted' : 'Wrote'} ${path}.`;
    },
  };
}

function existing(text: string | undefined, path: string): string {
  if (text === undefined) throw new BoardError('not-found', `There is no file ${path}.`);
  return text;
}

function replaceOnce(text: string, oldText: string, newText: string): string {
  const eol = eolOf(text);
  const parts = text.split(text.includes(oldText) ? oldText : withEol(oldText, eol));
  if (parts.length === 2) return parts.join(withEol(newText, eol));
  const cause =
    parts.length === 1
      ? 'is not in the file. Read the file and copy it exactly'
      : `is there ${parts.length - 1} times. Add lines around it`;
  throw new BoardError('invalid', `oldText ${cause}.`);
}

/** Models write LF and no BOM, which would otherwise change every line of a Windows file. */
const inStyleOf = (before: string | undefined, content: string): string =>
  before
    ? (/^\ufeff/.exec(before)?.[0] ?? '') +
      keepLineEndings(before.replace(/^\ufeff/, ''), content.replace(/^\ufeff/, ''), eolOf(before))
    : content;

export function writeTools(workspace: Workspace): Tool[] {
  const path = z.string().check(z.minLength(1));
  return [
    defineTool('writeFile', 'Create a file, or replace all of one.', { path, content: z.string() }, (args) =>
      fileChange(workspace, args.path, (before) => inStyleOf(before, args.content)),
    ),
    defineTool(
      'editFile',
      'Replace oldText, which must be in the file exactly once, with newText.',
      { path, oldText: path, newText: z.string() },
      (args) =>
        fileChange(workspace, args.path, (before) =>
          replaceOnce(existing(before, args.path), args.oldText, args.newText),
        ),
    ),
    defineTool('createDir', 'Create a folder.', { path }, (args) => {
      const summary = `Create the folder ${workspace.locate(args.path).path}`;
      const run = async (): Promise<string> => {
        mkdirSync(workspace.locate(args.path).file, { recursive: true });
        return `Created ${args.path}.`;
      };
      return { summary, question: { kind: 'write', title: summary }, run };
    }),
    defineTool('deleteFile', 'Delete one text file.', { path }, (args) => {
      workspace.locate(args.path);
      if (lstatSync(resolve(workspace.root, args.path), { throwIfNoEntry: false })?.isSymbolicLink())
        throw refusal(`${args.path} is a link. Remove it with runCommand.`);
      return fileChange(workspace, args.path, (before) => void existing(before, args.path));
    }),
  ];
}
