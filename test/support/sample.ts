import { join } from 'node:path';
import { Project } from './project';
import { scratchFolder } from './scratch';

const TASKS = [
  { title: 'Store password hashes', stage: 'done', points: 3, assignee: ['bo'], label: ['auth'] },
  {
    title: 'Add the login endpoint',
    stage: 'in-progress',
    priority: 'high',
    points: 5,
    assignee: ['ana'],
    label: ['auth', 'api'],
    criterion: ['Returns a JWT', 'Rejects a wrong password'],
  },
  {
    title: 'Limit login attempts',
    priority: 'critical',
    points: 3,
    assignee: ['chen'],
    label: ['auth'],
    dependsOn: ['1', '2'],
    description:
      'Slow down **brute force** attacks without locking out a whole office behind one address.\n\n| Key | Limit |\n| --- | --- |\n| Account | 5 a minute |\n| Address | 100 a minute |',
    criterion: ['The sixth try in a minute gets `429`', 'The limit resets after a login'],
  },
  { title: 'Export invoices as CSV', priority: 'medium', points: 8, assignee: ['dee'], label: ['billing'] },
  { title: 'Stream large exports', parent: '4', points: 2, label: ['billing'] },
  { title: 'Choose the columns', stage: 'done', parent: '4', points: 1, assignee: ['dee'] },
  {
    title: 'Retry failed uploads with a growing pause',
    stage: 'review',
    priority: 'medium',
    points: 3,
    assignee: ['bo', 'chen'],
    label: ['api'],
  },
  { title: 'Document the webhooks', priority: 'low', points: 2, label: ['docs'], due: '2027-03-01' },
  {
    title: 'Fix the date picker on small screens',
    stage: 'in-progress',
    priority: 'medium',
    points: 1,
    assignee: ['dee'],
    label: ['ui'],
  },
];

/** A small made-up board that shows most of what a card can. */
export async function sampleProject() {
  const project = new Project(undefined, join(scratchFolder(), 'shop'));
  project.write({
    'board.yaml': 'board:\n  name: Shop\n  stages: [todo, { id: in-progress, limit: 3 }, review, done]\n',
  });
  for (const task of TASKS) await project.call('add', task);
  await project.call('edit', { id: '2', check: [1] });
  return project;
}
