import { Conventions } from '../model/conventions';
import { BoardError } from '../model/errors';
import { readTask } from '../model/task-read';
import { startingText } from '../model/templates';
import type { MarkdownStateManager } from '../store/markdown-state-manager';
import { findTemplate } from '../store/templates';
import type { Draft } from './create-tasks';

/** The template's values fill in what the draft leaves out, and its lists come before the draft's. */
export async function fromTemplate(store: MarkdownStateManager, name: string, draft: Draft): Promise<Draft> {
  const { path, text, problem } = findTemplate(store.location, name);
  const values = readTask(path, text);
  const error = problem ?? values.problems?.find(({ severity }) => severity === 'error');
  if (error) throw new BoardError('unreadable', `${path}:${error.line}: ${error.message}`);
  const { stage, priority, points, sprint, due, parent, plan, workspace } = values;
  const given = Object.fromEntries(Object.entries(draft).filter(([, value]) => value !== undefined));
  return {
    ...{ stage, priority, points, sprint, due, parent, plan, workspace },
    ...given,
    title: draft.title,
    assignee: [...(values.assignees ?? []), ...(draft.assignee ?? [])],
    label: [...(values.labels ?? []), ...(draft.label ?? [])],
    dependsOn: [...(values.dependsOn ?? []), ...(draft.dependsOn ?? [])],
    text: startingText(text, new Conventions(await store.read()).keyFor),
  };
}
