import { eolOf, withEol } from '../lines';
import { markdownText } from '../plan/markdown';
import { type BoardExport, columnsOf, type ExportedTask } from './own-export';

const [OPENING, CLOSING] = ['<!-- agent-board -->', '<!-- /agent-board -->'];

function card({ id, title, priority, assignees, blockedBy }: ExportedTask): string {
  const facts = [priority, ...assignees, blockedBy.length > 0 && `blocked by ${blockedBy.join(', ')}`].filter(Boolean);
  return `**${markdownText(id)}** ${markdownText(title)}${facts.length > 0 ? `<br><sub>${markdownText(facts.join(' · '))}</sub>` : ''}`;
}

/** A table with a column for each stage. */
export function boardAsMarkdown(board: BoardExport): string {
  const columns = columnsOf(board);
  const row = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const rows = Array.from({ length: Math.max(...columns.map(({ tasks }) => tasks.length)) }, (_, index) =>
    row(columns.map(({ tasks }) => (tasks[index] ? card(tasks[index]) : ''))),
  );
  const head = row(columns.map(({ name, tasks }) => `${markdownText(name)} (${tasks.length})`));
  return [OPENING, '', head, row(columns.map(() => '---')), ...rows, '', CLOSING, ''].join('\n');
}

/** Puts the board in place of an earlier one, or else at the end. Nothing else in the page changes. */
export function withBoard(page: string, board: string): string {
  const eol = eolOf(page);
  const end = page.lastIndexOf(CLOSING);
  const start = page.lastIndexOf(OPENING, end);
  if (end < 0 || start < 0) return page + withEol((page.endsWith('\n') ? '\n' : '\n\n') + board, eol);
  return page.slice(0, start) + withEol(board.trimEnd(), eol) + page.slice(end + CLOSING.length);
}
