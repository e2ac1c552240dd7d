import type { Board } from '../board';
import { outline } from '../body';
import { descriptionRange } from '../body-edit';
import { ReadError } from '../errors';
import { oneLine } from '../lines';
import { shorten } from '../plan/wording';
import { splitRecord } from '../record';
import { firstError, type Task } from '../task';
import { plural } from '../words';

const MOST_CRITERIA = 6;
const MOST_BLOCKERS = 5;

/** Text that stays text in any Markdown. */
export const asMarkdownText = (text: string): string => oneLine(text).replace(/[!-/:-@[-`{-~]/g, '\\$&');

const withoutMarks = (markdown: string): string => markdown.replace(/\*\*|`/g, '');

function bodyParts(text: string): string[] {
  try {
    const { bodyStart } = splitRecord(text);
    const { start, end } = descriptionRange(text, bodyStart);
    const { criteria } = outline(text, bodyStart);
    const lines = criteria.slice(0, MOST_CRITERIA).map((line) => `${line.done ? '☑' : '☐'} ${shorten(line.text, 100)}`);
    if (criteria.length > lines.length) lines.push(`and ${criteria.length - lines.length} more`);
    const [paragraph = ''] = text.slice(start, end).split(/\n\s*\n/, 1);
    return [
      asMarkdownText(shorten(withoutMarks(paragraph), 280)),
      lines.map(withoutMarks).map(asMarkdownText).join('  \n'),
    ];
  } catch (error) {
    if (error instanceof ReadError) return [];
    throw error;
  }
}

/** A task at a glance, in Markdown. `text` is its file. */
export function taskCard(board: Board, task: Task, text: string): string {
  const facts = [
    board.stageOf(task).name,
    task.archived && 'archived',
    task.priority,
    task.points !== null && plural(task.points, 'point'),
    task.assignees.map((name) => `@${name}`).join(' '),
    task.labels.map((name) => `#${name}`).join(' '),
    task.sprint,
    task.due && `due ${task.due}`,
  ];
  const blockers = task.blockedBy.slice(0, MOST_BLOCKERS).map((id) => `${id} ${board.find(id)?.title}`);
  const error = firstError(task);
  return [
    `**${asMarkdownText(`${task.id} ${shorten(task.title, 200)}`)}**`,
    asMarkdownText(facts.filter(Boolean).join(' · ')),
    error && `**Error:** ${asMarkdownText(error.message)}`,
    blockers.length > 0 && `**Blocked by** ${asMarkdownText(blockers.join(', '))}`,
    ...bodyParts(text),
  ]
    .filter(Boolean)
    .join('\n\n');
}
