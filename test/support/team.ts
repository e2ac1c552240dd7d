import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { Project } from './project';
import { cleanEnv, scratchFolder } from './scratch';

export const FIRST_TASK = {
  title: 'Add login',
  priority: 'medium',
  points: 3,
  assignee: ['ana'],
  label: ['auth'],
  description: 'Why.',
  criterion: ['One', 'Two'],
};

/** A committed board with three tasks, in a folder of its own so that worktrees beside it are scratch too. */
export async function committedProject(settings = '') {
  const project = new Project({ 'board.yaml': settings, '../app.txt': 'one\n' }, join(scratchFolder(), 'shop'));
  for (const task of [FIRST_TASK, { title: 'Export' }, { title: 'Search' }]) await project.call('add', task);
  return project.commitAll('First');
}

/** Two clones of one bare remote. */
export async function team(settings = '') {
  const ana = await committedProject(settings);
  const remote = scratchFolder('remote');
  ana.git('init', '--bare', remote);
  ana.git('remote', 'add', 'origin', remote);
  ana.git('push', '-u', 'origin', 'main');
  const bo = new Project(undefined, join(scratchFolder(), 'shop'));
  ana.git('clone', remote, bo.root);
  bo.git('config', 'user.name', 'Bo');
  return { ana, bo, remote };
}

/** Whether a git command that may stop on a conflict succeeded. */
export const gitSucceeds = (project: Project, ...args: string[]) =>
  spawnSync('git', args, { cwd: project.root, env: { ...cleanEnv, GIT_EDITOR: ':' } }).status === 0;

export const statusOf = (project: Project) => project.git('status', '--porcelain');

export const subjects = (project: Project, range = 'HEAD') => project.git('log', '--format=%s', range).split('\n');
