import { BoardError } from '../errors';
import { readChecklist } from './checklist';
import { readCsv } from './csv';
import type { Source } from './item';
import { readJsonSource } from './json';

/** By the name's ending where that is a usual one, and else by how the text starts. */
export function readSourceText(name: string, whole: string): Source {
  if (/\.(md|markdown)$/i.test(name) && whole.trim()) return readChecklist(whole);
  // A chat's answer is often saved with the code fence around it.
  const text = whole.startsWith('```') ? whole.trimEnd().replace(/^```.*|```$/g, '') : whole;
  if (text.trim() === '') throw new BoardError('invalid', 'The file is empty.');
  if (/\.[ct]sv$/i.test(name)) return readCsv(text);
  if (/\.(json[lc]?|ndjson)$/i.test(name) || /^\s*[[{]/.test(text)) return readJsonSource(text);
  return /^[ \t]*[-*+] /m.test(text.replace(/"[^"]*"/g, '')) ? readChecklist(text) : readCsv(text);
}
