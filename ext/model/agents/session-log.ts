import { outline } from '../body';
import { LIMITS } from '../limits';
import { applySplices, eolOf, insertAt, oneLine, withEol } from '../lines';
import { shorten, withoutControls } from '../plan/wording';
import { readRecord } from '../record';
import { newRecord, type Values } from '../record-write';
import { fold } from '../words';
import type { ToolMessage } from './conversation';
import type { RunEntry } from './run';

const [FIRST_STEPS, LAST_STEPS] = [40, 80];
const STEP_CHARACTERS = 280;
const RESULT_CHARACTERS = 8000;

/** Prose with no code blocks, images or HTML: file contents stay out of git, and a pull request loads nothing. */
const prose = (text: string): string =>
  text
    .replace(/^[ \t>]*(`{3,}|~{3,})[\s\S]*?(?:^[ \t>]*\1.*|(?![\s\S]))/gm, '(code left out)')
    .replace(
      /(`[^`\n<]*`)|[<\\]|!(?=\[)/g,
      (mark, code: string | undefined) => code?.replaceAll('![', '! [') ?? `\\${mark}`,
    )
    .split(/\r\n?|\n/)
    .map(withoutControls)
    .join('\n')
    .trim();

const code = (text: string): string => `\`${withoutControls(oneLine(text)).replaceAll('`', "'")}\``;

/** Raw output stays out, but how a command ended and why a call was denied belong in. */
function outcomeOf({ outcome, content }: ToolMessage): string {
  const detail =
    outcome === 'failed' ? /\[((?:exit status|stopped at)[^\]]*)\]$/.exec(content)?.[1] : outcome !== 'done' && content;
  return detail ? `${outcome}: ${detail}` : outcome;
}

/** The part of a run or a thread that is committed: short, redacted, and of bounded size however long it ran. */
export class SessionLog {
  private readonly context: string[] = [];
  private readonly steps: string[] = [];
  private leftOut = 0;
  private answer = '';

  constructor(private readonly redact: (text: string) => string) {}

  private line(text: string): string {
    return oneLine(prose(shorten(this.redact(text), STEP_CHARACTERS)));
  }

  private step(line: string): void {
    if (this.steps.push(`- ${line}`) <= FIRST_STEPS + LAST_STEPS) return;
    this.steps.splice(FIRST_STEPS, 1);
    this.leftOut++;
  }

  /** An answer that something follows was a decision along the way, not the result. */
  private settleAnswer(): void {
    if (this.answer.trim()) this.step(`**Agent:** ${this.line(this.answer)}`);
    this.answer = '';
  }

  add(entry: RunEntry): void {
    const short = (text: string): string => code(shorten(this.redact(text), STEP_CHARACTERS / 2));
    if (entry.type === 'context') {
      for (const { kind, path, tokens } of entry.pieces.slice(0, 60))
        this.context.push(`| ${kind} | ${path ? short(path).replaceAll('|', '\\|') : ''} | ${tokens} |`);
    } else if (entry.type === 'notice') this.step(this.line(entry.text));
    else if (entry.type === 'check')
      this.step(`**${entry.name}** ${short(entry.command)}: ${entry.outcome} (${this.line(entry.detail)})`);
    else {
      const { message } = entry;
      this.settleAnswer();
      if (message.role === 'assistant') this.answer = message.content;
      else if (message.role === 'user') this.step(`**User:** ${this.line(message.content)}`);
      else this.step(`${short(message.summary)}: ${this.line(outcomeOf(message))}`);
    }
  }

  /** One line for a link or a commit message. */
  summary(text = this.answer): string {
    const line =
      this.redact(text)
        .split('\n')
        .find((candidate) => /[\p{L}\p{N}]/u.test(candidate) && !/^\s*(#|```)/.test(candidate)) ?? '';
    return shorten(
      withoutControls(line.slice(0, 1000))
        .replace(/[*`[\]<>\\]/g, '')
        .replace(/^[\s-]+|[\s.:]+$/g, ''),
      100,
    );
  }

  /** `notes` come before the last answer, such as why it failed. */
  render(title: string, fields: Values, notes: readonly string[] = []): string {
    const steps = this.steps.toSpliced(
      FIRST_STEPS,
      0,
      ...(this.leftOut > 0 ? [`- ${this.leftOut} steps left out.`] : []),
    );
    const long = (text: string): string => prose(shorten(this.redact(text), RESULT_CHARACTERS));
    const quoted = long(this.answer).replace(/^/gm, '> ').replace(/ $/gm, '');
    const parts = [
      `# ${this.line(title)}`,
      '## Result',
      ...notes.map(long),
      this.answer.trim() && quoted,
      this.context.length > 0 &&
        `## Context\n\n| Kind | Path | Tokens |\n| --- | --- | --- |\n${this.context.join('\n')}`,
      steps.length > 0 && `## Steps\n\n${steps.join('\n')}`,
    ];
    return newRecord(fields, shorten(parts.filter(Boolean).join('\n\n'), LIMITS.sessionLogCharacters)).replace(
      /^---\n[\s\S]*?\n---\n/,
      (head) => head.replaceAll('\n\n', '\n'),
    );
  }
}

/** What a later run is told of an earlier one. */
export const resultInLog = (log: string): string =>
  /^## Result\s+([\s\S]*?)(?=^## (?:Context|Steps)|(?![\s\S]))/m.exec(log)?.[1]?.trim() ?? log;

/** Links a log from the task's Sessions section. Both paths are from the board folder. */
export function addSessionLink(text: string, taskPath: string, label: string, logPath: string): string {
  const target = '../'.repeat(taskPath.split('/').length - 1) + encodeURI(logPath).replace(/[()]/g, '\\$&');
  if (text.includes(`](${target})`)) return text;
  const { headings } = outline(text, readRecord(text).bodyStart);
  const own = headings.find(({ title }) => fold(title) === 'sessions');
  const next = own && headings.find(({ start, level }) => start > own.start && level <= own.level);
  const end = text.slice(0, next?.start).trimEnd().length;
  const lead = !own ? '\n\n## Sessions\n\n' : end <= own.end ? '\n\n' : '\n';
  // Spaces at the end of the line before are the user's.
  const at = end + (/^[ \t]*/.exec(text.slice(end))?.[0].length ?? 0);
  return applySplices(text, [insertAt(at, withEol(`${lead}- [${label}](${target})`, eolOf(text)))]);
}
