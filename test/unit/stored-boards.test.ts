import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../support/project';

// A release wrote this board. Never change it: add another beside it for a new format.
test('a board in format 1 opens whole, and opening it changes nothing', async () => {
  const project = new Project();
  cpSync(join(import.meta.dirname, '../fixtures/format-1'), project.folder, { recursive: true });
  project.commitAll();
  const call = project.call.bind(project);

  expect((await call('check')).problems).toEqual([]);
  expect(await call('list', { all: true })).toMatchObject([
    {
      id: 'TASK-2',
      stage: 'todo',
      points: 5,
      sprint: 'sprint-2',
      plan: 'checkout',
      dependsOn: ['TASK-1'],
      blockedBy: [],
    },
    { id: 'TASK-3', plan: 'checkout', blockedBy: ['TASK-2'] },
    { id: 'TASK-4', parent: 'TASK-2', due: '2027-03-01' },
    { id: 'TASK-5', archived: true },
    {
      id: 'TASK-1',
      stage: 'done',
      priority: 'high',
      assignees: ['Ana'],
      labels: ['cart'],
      criteriaProgress: { done: 1, total: 1 },
    },
  ]);
  const [log] = readdirSync(join(project.folder, 'sessions/TASK-1'));
  expect((await call('show', { id: '1' })).body).toContain(`(sessions/TASK-1/${log})`);
  expect(await call('stages')).toMatchObject([
    { id: 'todo' },
    { limit: 3 },
    { agent: 'reviewer', approval: true },
    { kind: 'done' },
  ]);
  expect(await call('getPlan')).toMatchObject({
    title: 'Checkout',
    goal: 'People can pay',
    tasks: [{ id: 'TASK-2' }, { id: 'TASK-3' }],
  });
  expect(await call('listSprints')).toMatchObject([
    { name: 'Sprint 1', status: 'completed', velocity: 3 },
    { name: 'Sprint 2', status: 'active' },
  ]);
  expect(JSON.stringify(await call('getRetrospectives'))).toMatch(/Small tasks.*Late reviews.*Review before noon/);
  expect(await call('memories')).toMatchObject([
    { kind: 'decision', tags: ['price'], text: 'Money is stored in cents.' },
  ]);
  expect((await call('agents')).at(-1)).toMatchObject({
    id: 'security',
    backend: 'claude-cli',
    tools: ['read'],
    prompt: 'Look for leaks.',
  });
  expect((await call('trust')).waiting).toEqual(['lm-studio', 'claude-cli', 'npm test', 'docs-server --read-only']);
  expect(JSON.stringify(await call('getThread', { id: 'last' }))).toMatch(
    /What does #src\/cart.js do.*It adds up the items/,
  );
  expect(project.git('status', '--short')).toBe('');
  expect((await call('add', { title: 'Outage', template: 'incident' })).priority).toBe('critical');
});
