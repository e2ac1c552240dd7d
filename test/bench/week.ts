import { join } from 'node:path';
import type { ScriptedModel } from '../support/model';
import type { Project } from '../support/project';
import { scratchFolder, writeFiles } from '../support/scratch';

/** Sends a message through one interface. A step with a label is timed. */
export type Step = (label: string | undefined, message: object) => Promise<{ id: string }>;

const PROPOSAL = {
  title: 'Gift cards',
  tasks: Array.from({ length: 8 }, (_, index) => ({
    id: `new-${index + 1}`,
    title: `Gift cards, part ${index + 1}`,
    storyPoints: 3,
    acceptanceCriteria: ['Works'],
    dependsOn: index > 0 ? [`new-${index}`] : [],
  })),
};

const backend = 'lm-studio';

async function readAndEdit(step: Step, name: string) {
  const { id } = await step('add', { type: 'add', title: `Send the invoice ${name}`, criterion: ['Sent'] });
  await step('list', { type: 'list' });
  await step('list, filtered', { type: 'list', filter: 'is:blocked !high' });
  await step('list --ready', { type: 'list', ready: true });
  await step('show', { type: 'show', id });
  await step('search', { type: 'search', text: 'invoice' });
  await step('search with a typo', { type: 'search', text: 'invoise' });
  await step('edit', { type: 'edit', id, points: 3, label: ['mail'] });
  await step('move', { type: 'move', id, stage: 'done' });
  await step('archive', { type: 'archive', id });
  await step('undo', { type: 'undo' });
  await step('redo', { type: 'redo' });
  await step('restore', { type: 'restore', id });
  await step('add a stage', { type: 'addStage', name: `Stage ${name}` });
  await step(undefined, { type: 'removeStage', stage: `Stage ${name}` });
  await step('check', { type: 'check' });
  await step('next', { type: 'next' });
  return id;
}

async function plan(step: Step, name: string, model: ScriptedModel, taskId: string) {
  model.script(JSON.stringify({ ...PROPOSAL, title: `Vouchers ${name}`, tasks: [{ title: `Vouchers ${name}` }] }));
  await step('plan auto', { type: 'autoPlan', requirement: 'Sell vouchers', backend });
  await step('plan accept, 8 tasks', { type: 'acceptPlan', proposal: { ...PROPOSAL, title: `Gift cards ${name}` } });
  const { id: planId } = await step('plan create', { type: 'createPlan', title: `Plan ${name}` });
  await step('plan add', { type: 'addTaskToPlan', planId, taskId });
  await step('plan show', { type: 'getPlan', planId });
  const { id: sprintId } = await step('sprint create', { type: 'createSprint', name: `Sprint ${name}` });
  await step('sprint add', { type: 'addTaskToSprint', sprintId, taskId });
  await step('sprint start', { type: 'startSprint', sprintId });
  await step('sprint show', { type: 'getSprint', sprintId });
  await step('insights', { type: 'insights' });
  await step('report', { type: 'report' });
  await step('sprint complete', { type: 'completeSprint', sprintId });
  await step('retro facts', { type: 'retroFacts', sprintId });
  await step('retro add', { type: 'addRetrospective', sprintId, wentWell: 'Mail' });
}

async function talk(step: Step, name: string, model: ScriptedModel, taskId: string) {
  model.script();
  await step('memory add', { type: 'remember', text: `Invoices ${name} go by mail` });
  await step('memory search', { type: 'memories', text: 'invoices' });
  await step('agents', { type: 'agents' });
  await step('chat', { type: 'chat', message: `What is left of #${taskId}?`, mode: 'agile', backend });
  await step('chat --coach', { type: 'chat', message: 'Why does the cart total fail?', coach: true, backend });
  await step('thread list', { type: 'threads' });
}

async function exchange(step: Step, name: string) {
  const folder = scratchFolder();
  writeFiles(folder, { 'TODO.md': Array.from({ length: 20 }, (_, at) => `- [ ] Item ${name} ${at}\n`).join('') });
  await step('import, 20 tasks', { type: 'import', path: join(folder, 'TODO.md') });
  await step('export', { type: 'export', output: join(folder, 'board.json') });
}

async function branch(step: Step, name: string, project: Project, model: ScriptedModel, taskId: string) {
  await step('diff', { type: 'diff' });
  await step('commit', { type: 'commit' });
  await step('log', { type: 'log' });
  await step('log ID', { type: 'log', id: taskId });
  const { id } = await step(undefined, { type: 'add', title: `By hand ${name}` });
  await step('start', { type: 'start', id });
  await step('branches', { type: 'branches' });
  await step('finish', { type: 'finish', id });
  await step('merge', { type: 'merge', id });
  await step('cleanup', { type: 'cleanup' });
  const { id: given } = await step(undefined, { type: 'add', title: `By an agent ${name}` });
  model.script();
  await step('run, with its worktree', { type: 'run', id: given, backend });
  await step('discard', { type: 'discard', id: given, force: true });
  project.git('add', '-A');
  project.git('commit', '--allow-empty', '-m', 'End of the week');
}

/** Uses each feature once. `name` keeps one week's records apart from the last's. */
export async function workOneWeek(step: Step, name: string, project: Project, model: ScriptedModel) {
  const id = await readAndEdit(step, name);
  await plan(step, name, model, id);
  await talk(step, name, model, id);
  await exchange(step, name);
  await branch(step, name, project, model, id);
}
