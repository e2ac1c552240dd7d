import { idKey } from './ids';
import { findStage, isFinished, type Stage } from './stages';
import { firstError, type Task } from './task';
import { PRIORITIES, type Priority, priorityOf } from './vocabulary';
import { didYouMean, fold, searchable } from './words';

export interface QuickAdd {
  title: string;
  assignees: string[];
  labels: string[];
  priority: Priority | undefined;
}

const personIn = (word: string): string | undefined => /^@([^\s@/(]+)$/.exec(word)?.[1];
/** `#123` is an issue number, not a label. */
const labelIn = (word: string): string | undefined => /^#(?![\d.,:;)]+$)([^\s#]+)$/.exec(word)?.[1];
const priorityIn = (word: string): Priority | undefined => (word[0] === '!' ? priorityOf(word.slice(1)) : undefined);

/** Reads `Fix login @ana #auth !high`. */
export function parseQuickAdd(line: string): QuickAdd {
  const words = line.trim().split(/\s+/);
  return {
    title: words.filter((word) => !(personIn(word) ?? labelIn(word) ?? priorityIn(word))).join(' '),
    assignees: words.flatMap((word) => personIn(word) ?? []),
    labels: words.flatMap((word) => labelIn(word) ?? []),
    priority: words.map(priorityIn).findLast(Boolean),
  };
}

type Test = (task: Task) => boolean;

export interface Filter {
  /** Everything but the free words. */
  matchesFields: Test;
  /** Whether id, title or a label holds every free word. */
  matchesWords: Test;
  /** The free words, for full-text search. */
  text: string;
  wantsArchive: boolean;
  /** Terms that cannot mean anything, each as a message. They are left out of the test. */
  mistakes: string[];
}

const haystacks = new WeakMap<Task, string>();

function holdsWord(task: Task, word: string): boolean {
  let haystack = haystacks.get(task);
  if (haystack === undefined) {
    haystack = searchable(`${task.id} ${task.title} ${task.labels.join(' ')}`);
    haystacks.set(task, haystack);
  }
  return haystack.includes(word);
}

export interface FilterOptions {
  /** Lets `@an` match `ana`, for a filter that is applied while it is typed. */
  prefixes?: boolean;
  /** By path, the tasks that are not ready because another branch has them further along. */
  taken?: Readonly<Record<string, unknown>>;
  /** The test for being in a sprint or a plan that has a file. `current` is the active one. */
  membership?(field: 'sprint' | 'plan', ref: string): Test | undefined;
}

/** Whether the filter needs the sprints and plans to be read. */
export const namesGroup = (query: string): boolean => /(sprint|plan):/i.test(query);

export function parseFilter(
  query: string,
  stages: readonly Stage[],
  { prefixes, taken, membership }: FilterOptions = {},
): Filter {
  const kinds = new Map(stages.map((stage) => [stage.id, stage.kind]));
  const isOpen: Test = (task) => !isFinished(kinds.get(task.stage) ?? 'active');
  const states: Record<string, Test> = {
    blocked: (task) => task.blockedBy.length > 0 && isOpen(task),
    ready: (task) => task.ready && !taken?.[task.path],
    open: isOpen,
    done: (task) => kinds.get(task.stage) === 'done',
    archived: (task) => task.archived,
    unassigned: (task) => task.assignees.length === 0,
    problem: (task) => task.problems.length > 0,
    broken: (task) => firstError(task) !== undefined,
  };
  const among = (values: (task: Task) => readonly (string | null)[], wanted: string): Test => {
    const folded = fold(wanted);
    return (task) =>
      values(task).some(
        (value) => value !== null && (prefixes ? fold(value).startsWith(folded) : fold(value) === folded),
      );
  };
  const unknown = (value: string, noun: string, choices: string[]): string =>
    `"${value}" is not ${noun}.${didYouMean(value, choices) || ` Use ${choices.join(', ')}.`}`;

  const fieldTest = (key: string, value: string): Test | string | undefined => {
    switch (key) {
      case '@':
      case 'assignee':
        return among((task) => task.assignees, value.replace(/^@/, ''));
      case '#':
      case 'label':
        return among((task) => task.labels, value);
      case 'sprint':
      case 'plan':
        if (fold(value) === 'none') return (task) => task[key] === null;
        return membership?.(key, value) ?? among((task) => [task[key]], value);
      case 'workspace':
        return among((task) => [task[key]], value);
      case '!':
      case 'priority': {
        const priority = priorityOf(value);
        return priority ? (task) => task.priority === priority : unknown(value, 'a priority', [...PRIORITIES]);
      }
      case 'stage':
      case 'status': {
        const stage = findStage(stages, value);
        return stage ? (task) => task.stage === stage.id : unknown(value, 'a stage', [...kinds.keys()]);
      }
      case 'parent': {
        const wanted = idKey(value);
        return (task) =>
          task.parent !== null &&
          (wanted[0] === ' ' ? idKey(task.parent).endsWith(wanted) : idKey(task.parent) === wanted);
      }
      case 'is':
        return Object.hasOwn(states, fold(value))
          ? states[fold(value)]
          : unknown(value, 'a state', Object.keys(states));
      default:
        return undefined;
    }
  };

  const tests: Test[] = [];
  const words: string[] = [];
  const mistakes: string[] = [];
  let wantsArchive = false;
  for (const quoted of query.match(/(?:[^\s"]|"[^"]*"?)+/g) ?? []) {
    const term = quoted.replaceAll('"', '');
    const [, not, sign, key, value = ''] =
      /^(-?)(?:([@!]|#(?!\d+$))|([a-z]+):)(.*)$/is.exec(quoted[0] === '"' ? '' : term) ?? [];
    const test = fieldTest(sign ?? key?.toLowerCase() ?? '', value);
    if (test === undefined) {
      const word = searchable(term);
      if (/^-[^-]/.test(quoted)) tests.push((task) => !holdsWord(task, word.slice(1)));
      else if (word) words.push(word);
    } else if (value === '') continue;
    else if (typeof test === 'string') mistakes.push(test);
    else {
      tests.push(not ? (task) => !test(task) : test);
      wantsArchive ||= test === states.archived && !not;
    }
  }
  return {
    matchesFields: (task) => tests.every((test) => test(task)),
    matchesWords: (task) => words.every((word) => holdsWord(task, word)),
    text: words.join(' '),
    wantsArchive,
    mistakes,
  };
}
