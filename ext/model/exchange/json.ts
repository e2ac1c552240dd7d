import { BoardError } from '../errors';
import { parseTypedJson } from '../json';
import { splitLines } from '../lines';
import { isBead, readBeads } from './beads';
import { isGithubIssue, readGithub } from './github';
import { isData, locate, type Skipped, type Source } from './item';
import { isOwnExport, readOwnExport } from './own-export';
import { readPlan } from './plan';
import { readTaskMaster, taskMasterTags } from './task-master';

function readRecords(values: unknown[], skipped: Skipped[], noun?: string): Source {
  const records = locate(values, skipped, noun);
  if (records.some(({ record }) => isBead(record))) return readBeads(records, skipped);
  if (records.some(({ record }) => isGithubIssue(record))) return readGithub(records, skipped);
  return readPlan(records, skipped);
}

function tryParse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function readLines(lines: string[]): Source {
  const skipped: Skipped[] = [];
  const values = lines.map((line, index) => {
    const value = tryParse(line);
    if (value === undefined && line.trim())
      skipped.push({ source: `line ${index + 1}`, reason: 'It is not valid JSON.' });
    return value;
  });
  return readRecords(values, skipped, 'line');
}

/** One JSON document, or JSON Lines. */
export function readJsonSource(text: string): Source {
  let value = tryParse(text);
  if (value === undefined) {
    const lines = splitLines(text);
    if (isData(tryParse(lines.find((line) => /^\s*[[{]/.test(line)) ?? ''))) return readLines(lines);
    value = parseTypedJson(text);
  }
  // `gh api --paginate --slurp` gives a list of pages.
  if (Array.isArray(value)) return readRecords(value.flat(), []);
  if (!isData(value)) throw new BoardError('invalid', 'The JSON holds no tasks.');
  if (isOwnExport(value)) return readOwnExport(value);
  const tags = taskMasterTags(value);
  if (tags.length > 0) return readTaskMaster(tags);
  return Array.isArray(value.issues) ? readRecords(value.issues, []) : readRecords([value], []);
}
