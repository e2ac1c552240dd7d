import { isUtf8 } from 'node:buffer';
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, extname, relative, sep } from 'node:path';
import stubborn from 'stubborn-fs';
import { BoardError, messageOf, ReadError } from '../model/errors';
import { LIMITS } from '../model/limits';
import { type BoardLocation, isInside, realPath } from './location';

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

export interface FileText {
  /** Only a guess when there is an error. */
  text: string;
  error?: ReadError;
}

export function decode(bytes: Buffer): FileText {
  if (bytes.length > LIMITS.fileBytes) return tooLarge();
  const text = bytes.toString();
  if (isUtf8(bytes) && !text.includes('\0')) return { text };
  return {
    text,
    error: new ReadError(
      'not-utf8',
      'The file is not UTF-8 text. Save it as UTF-8.',
      Math.max(0, text.search(/[\0\ufffd]/)),
    ),
  };
}

const tooLarge = (): FileText => ({
  text: '',
  error: new ReadError('too-large', `The file is over the limit of ${LIMITS.fileBytes / 1024 ** 2} MB.`),
});

/** Whether a path, with its links resolved, is in the board or is a file of the same kind in the project. */
export function staysInProject(location: BoardLocation, file: string, real = realPath(file)): boolean {
  const isInGitFolder = (root: string): boolean => relative(root, real).toLowerCase().split(sep).includes('.git');
  if (isInside(location.folder, real)) return !isInGitFolder(location.folder);
  return (
    isInside(location.projectRoot, real) && extname(real) === extname(file) && !isInGitFolder(location.projectRoot)
  );
}

/** A board file's text, or undefined if it is gone. */
export function readBoardFile(location: BoardLocation, path: string, known?: Stats): FileText | undefined {
  const file = location.absolute(path);
  const refuse = (code: string, message: string): FileText => ({ text: '', error: new ReadError(code, message) });
  try {
    let stats = known ?? lstatSync(file, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (stats.isSymbolicLink()) {
      const target = statSync(file, { throwIfNoEntry: false });
      if (!target || !staysInProject(location, file))
        return refuse(
          'outside-link',
          'This link does not lead to a Markdown file in the project, so it is not followed.',
        );
      stats = target;
    }
    if (!stats.isFile()) return refuse('unreadable', 'This is not a regular file.');
    if (stats.size > LIMITS.fileBytes) return tooLarge();
    const text = readFileSync(file, 'utf8');
    // Only the bytes tell a replacement character that was typed from one that stands for bad ones.
    return text.includes('\ufffd') || text.includes('\0') ? decode(readFileSync(file)) : { text };
  } catch (error) {
    return errorCode(error) === 'ENOENT'
      ? undefined
      : refuse('unreadable', `The file cannot be read: ${messageOf(error)}`);
  }
}

/** Windows refuses a rename while a scanner or an editor has the file open, but not for long. */
export function rename(from: string, to: string): void {
  stubborn.retry.renameSync({ timeout: process.platform === 'win32' ? 2000 : 0 })(from, to);
}

/** Leaves the old file or the new one, never a part. `flush` makes that hold through a power cut too. */
export function writeAtomically(file: string, text: string | Buffer, { flush = true, isLocked = false } = {}): void {
  // Under a lock one name will do, and the next write then clears what a crash left.
  const temporary = `${dirname(file)}/.${isLocked ? 'write' : process.pid}.agent-board-tmp`;
  const mode = statSync(file, { throwIfNoEntry: false })?.mode;
  try {
    // A rename would replace a read-only file without a word.
    if (mode !== undefined) accessSync(file, constants.W_OK);
    else if (!existsSync(dirname(file))) mkdirSync(dirname(file), { recursive: true });
    if (lstatSync(temporary, { throwIfNoEntry: false })) rmSync(temporary);
    writeFileSync(temporary, text, { flush, flag: 'wx' });
    if (mode !== undefined) chmodSync(temporary, mode);
    rename(temporary, file);
  } catch (error) {
    stubborn.attempt.unlinkSync(temporary);
    throw writeError(file, error);
  }
}

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file would pass the size that this system allows',
  EROFS: 'the folder is read-only',
  EACCES: 'you have no permission to write there',
  EPERM: 'you have no permission to write there',
};

export function writeError(file: string, error: unknown): BoardError {
  const { code = '', syscall } = error as NodeJS.ErrnoException;
  const isHeld = process.platform === 'win32' && syscall === 'rename' && ['EPERM', 'EACCES', 'EBUSY'].includes(code);
  const cause = isHeld ? 'another program has it open' : (CAUSES[code] ?? messageOf(error));
  return new BoardError('io', `Could not write ${file}: ${cause}. Nothing was changed.`);
}

/** Our own JSON, which may be missing or damaged. */
export function readJson<T>(file: string): T | undefined {
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as T;
  } catch {
    return undefined;
  }
}
