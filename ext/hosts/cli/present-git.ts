import { relative } from 'node:path';
import type { Publishing } from '../../commands/git/finish';
import type { Resolution } from '../../commands/git/resolve';
import type { TaskChange } from '../../model/plan/diff';
import { phrasesOf, reorderLine, shorten, summaryLine } from '../../model/plan/wording';
import { plural } from '../../model/words';
import type { Presentation, Presenters } from './present';
import { type Colour, paint, safeLine, table } from './terminal';

const SIGNS: Record<TaskChange['kind'], [string, Colour]> = {
  added: ['+', 'green'],
  removed: ['-', 'red'],
  changed: ['~', 'yellow'],
};
const MOST_PER_COMMIT = 20;

function changeLine(change: TaskChange): string {
  const [sign, colour] = SIGNS[change.kind];
  return `${paint(colour, `${sign} ${safeLine(change.id)}`)} ${safeLine(change.title)}: ${safeLine(phrasesOf(change).join('; '))}`;
}

const lines = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join('\n');

function published({ id, branch, remote, url, pushed }: Publishing): string {
  if (pushed)
    return lines(`Pushed ${safeLine(branch)} to ${safeLine(remote ?? '')}.`, url && `Open the pull request: ${url}`);
  return `Next: ${remote ? `"agent-board publish ${safeLine(id)}" pushes it for a pull request, or ` : ''}"agent-board merge ${safeLine(id)}" merges it here.`;
}

function resolution({ resolved, renumbered, conflicts, names, operation }: Resolution): Presentation {
  const side = (text: string): string => safeLine(shorten(text.trim(), 200)) || '(nothing)';
  const open = conflicts.flatMap(({ id, fields }) =>
    fields.map(
      ({ field, ours, theirs }) =>
        `${paint('red', 'Conflict')} in ${safeLine(`${id}, ${field}`)}\n  ours (${safeLine(names.ours)}): ${side(ours)}\n  theirs (${safeLine(names.theirs)}): ${side(theirs)}`,
    ),
  );
  const [first] = conflicts;
  const next = first
    ? `Pick a side, as in: agent-board resolve ${first.id} --ours "${first.fields[0]?.field}"`
    : resolved.length === 0
      ? 'No task is in conflict.'
      : `Staged. Go on with "git ${operation ? `${operation} --continue` : 'commit'}".`;
  const data = lines(
    ...renumbered.flatMap(({ from, to, title, branches }) => [
      safeLine(`Renumbered ${from} to ${to}: ${title}`),
      ...branches.map((branch) =>
        safeLine(
          branch.isDone
            ? `Renamed its branch to ${branch.to}`
            : `When git is done, rename its branch: git branch -m ${branch.from} ${branch.to}`,
        ),
      ),
    ]),
    ...resolved.map((path) => `Resolved ${safeLine(path)}`),
    ...open,
  );
  return { data, note: next };
}

export const GIT_PRESENTERS: Presenters = {
  start: ({ id, branch, worktree, resumed }) => ({
    data: safeLine(
      `${resumed ? 'Resumed' : 'Started'} ${id} on ${branch}${worktree ? ` in ${relative('', worktree) || '.'}` : ''}`,
    ),
  }),
  finish: (result) => ({
    data: lines(
      safeLine(`Moved ${result.id} to ${result.stage} on ${result.branch}`),
      result.pushed && published(result),
    ),
    note: result.pushed ? undefined : published(result),
  }),
  publish: (result) => ({ data: published(result) }),
  merge: ({ id, branch, base }) => ({
    data: safeLine(`Merged ${branch} into ${base}, and ${id} is done`),
    note: `"agent-board cleanup" removes merged branches.`,
  }),
  cleanup: ({ removed, kept }) => ({
    data: lines(
      ...removed.map(({ branch, worktree }) => safeLine(`Removed ${branch}${worktree ? ` and ${worktree}` : ''}`)),
      ...kept.map(({ reason }) => `Kept: ${safeLine(reason)}`),
    ),
    note: removed.length + kept.length === 0 ? 'No task has a local branch.' : undefined,
  }),
  commit: ({ commit, message }) =>
    commit
      ? { data: `${commit.slice(0, 7)} ${safeLine(message.split('\n')[0] as string)}` }
      : { note: 'The board has no changes to commit.' },
  resolve: resolution,
  diff: (plan) => ({
    data:
      plan.markdown ??
      lines(
        ...plan.changes.map(changeLine),
        safeLine(reorderLine(plan) ?? ''),
        ...plan.warnings.map((warning) => `${paint('yellow', 'Warning:')} ${safeLine(warning)}`),
        summaryLine(plan),
      ),
  }),
  log: (entries) => ({
    data: lines(
      ...entries.flatMap((entry) => [
        `${paint('dim', entry.commit.slice(0, 7))} ${entry.date.slice(0, 16).replace('T', ' ')} ${paint('bold', safeLine(entry.author))}`,
        ...entry.changes.slice(0, MOST_PER_COMMIT).map((change) => `  ${changeLine(change)}`),
        entry.changes.length > MOST_PER_COMMIT &&
          `  And ${plural(entry.changes.length - MOST_PER_COMMIT, 'more change')}.`,
        entry.unlisted !== undefined && `  ${safeLine(entry.subject)}: ${entry.unlisted} files changed.`,
        entry.reordered.length > 0 && `  ${safeLine(reorderLine(entry) as string)}`,
      ]),
    ),
    note: entries.length === 0 ? 'Git has no history of that yet.' : undefined,
  }),
  branches: ({ tasks, onlyElsewhere }) => {
    const rows = [
      ...tasks,
      ...onlyElsewhere.map((there) => ({ ...there, stage: '(not here)', branch: null, advanced: there })),
    ];
    if (rows.length === 0) return { note: 'Nothing is under way on a branch.' };
    return {
      data: table(rows, [
        { title: 'ID', text: ({ id }) => id, colour: () => 'cyan' },
        { title: 'HERE', text: ({ stage }) => stage },
        { title: 'THERE', text: ({ branch, advanced }) => (branch?.isMerged ? 'merged' : (advanced?.stage ?? '')) },
        { title: 'BRANCH', text: ({ branch, advanced }) => advanced?.branch ?? branch?.name ?? '', shrink: 1 },
        { title: 'COMMITS', text: ({ branch }) => (branch ? `${branch.ahead} ahead, ${branch.behind} behind` : '') },
        { title: 'LINES', text: ({ branch }) => (branch?.files ? `+${branch.insertions} -${branch.deletions}` : '') },
        { title: 'TITLE', text: ({ title }) => title, shrink: 2 },
      ]),
    };
  },
  trust: ({ waiting, approved, uses }) => ({
    data: lines(
      ...waiting.map((value) => `waiting   ${safeLine(value)}\n          ${paint('dim', uses[value] ?? '')}`),
      ...approved.map((value) => `approved  ${safeLine(value)}`),
    ),
    note: waiting.length > 0 ? 'Approve one with: agent-board trust VALUE' : 'Nothing waits for approval.',
  }),
  repos: ({ repositories, waiting }) => ({
    data: table(repositories, [
      { title: 'NAME', text: ({ name }) => name, colour: () => 'cyan' },
      { title: 'BOARD', text: ({ hasBoard, isCurrent }) => (isCurrent ? 'this one' : hasBoard ? 'yes' : 'no') },
      { title: 'FOLDER', text: ({ root }) => root },
    ]),
    note:
      waiting.length > 0
        ? `Not approved, so not looked at: ${waiting.join(', ')}. See "agent-board trust".`
        : undefined,
  }),
};
