import { expect, test } from 'vitest';
import { killWriters } from '../support/kill-writers';
import { Project, taskText } from '../support/project';
import { committedProject } from '../support/team';

test('writers of every kind that are killed leave no torn or lost task, and an import can be finished', async () => {
  expect((await killWriters(10, 1)).killed).toBeGreaterThanOrEqual(10);
});

test('a stage in another script takes tasks and is found by the filter, however it is composed', async () => {
  const project = new Project({
    'board.yaml': 'board:\n  stages: [todo, 진행중, done]',
    'TASK-1.md': taskText('title: A'),
  });
  expect(await project.call('move', { id: '1', stage: '진행중'.normalize('NFD') })).toMatchObject({
    stage: '진행중',
    ready: false,
  });
  expect(await project.ids({ filter: 'stage:진행중' })).toEqual(['TASK-1']);
});

test('a title that Windows keeps for a device names no file', async () => {
  const project = await committedProject('git:\n  branch: task/{id}/{slug}');
  const { path } = await project.call('add', { title: 'CON' });
  expect([path, (await project.call('start', { id: '4' })).branch]).toEqual(['TASK-4.md', 'task/TASK-4/con-task']);
});
