import { idKey } from './ids';
import type { Task } from './task';
import { escapeRegExp, isDeviceName, slug } from './words';

/** Git's rules for a branch's name, and no leading dash, which would read as an option. */
export function isValidBranchName(name: string): boolean {
  const hasBadCharacter = /[^!-~\xa0-\uffff]|[~^:?*[\\]/.test(name);
  return !hasBadCharacter && !/^(|@|HEAD)$|^[-/]|\.\.|@\{|\/\/|(^|\/)\.|\.lock(\/|$)|[/.]$/.test(name);
}

export const idInBranch = (id: string): string => (/^[a-z0-9]+([-_.][a-z0-9]+)*$/i.test(id) ? id : slug(id) || 'task');

/** Fills in a pattern such as `task/{id}-{slug}`. A title of only emoji has no slug. */
export function branchNameFor(pattern: string, task: Pick<Task, 'id' | 'title'>): string {
  // Windows cannot keep a ref in a file named CON or NUL.
  const words = slug(task.title) + (isDeviceName(slug(task.title)) ? '-task' : '');
  return pattern
    .replace(/[-_/]?\{slug\}/g, (part) => (words ? part.replace('{slug}', words) : ''))
    .replaceAll('{id}', idInBranch(task.id))
    .replace(/^[-_/]+/, '');
}

/** The task that a branch is for, whatever its title has become since. The longest id that fits wins. */
export function branchMatcher(
  pattern: string,
  tasks: readonly Task[],
  find: (id: string) => Task | undefined,
): (branch: string) => Task | undefined {
  if (!pattern.includes('{id}')) {
    const byName = new Map(tasks.map((task) => [branchNameFor(pattern, task), task]));
    return (branch) => byName.get(branch);
  }
  const [before = '', after = ''] = pattern.split('{id}');
  const source = (part: string): string => escapeRegExp(part).replace(/([-_/]?)\\\{slug\\\}/g, '(?:$1.+)?');
  const [head, tail] = [new RegExp(`^${source(before)}$`), new RegExp(`^${source(after)}$`)];
  return (branch) => {
    const edges = [0, ...[...branch.matchAll(/[-_/]/g)].flatMap(({ index }) => [index, index + 1]), branch.length];
    for (const start of edges.filter((edge) => head.test(branch.slice(0, edge)))) {
      for (const end of edges.filter((edge) => edge > start && tail.test(branch.slice(edge))).reverse()) {
        const id = branch.slice(start, end);
        const task = find(id);
        if (task && idKey(idInBranch(task.id)) === idKey(id)) return task;
      }
    }
    return undefined;
  };
}
