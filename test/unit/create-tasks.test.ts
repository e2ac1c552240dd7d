import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createTasks } from '../../ext/commands/create-tasks';
import { newTaskText } from '../../ext/model/task-new';
import { blankTask, editTask } from '../../ext/model/task-write';
import { BoardLocation } from '../../ext/store/location';
import { MarkdownStateManager } from '../../ext/store/markdown-state-manager';
import { Project, taskText } from '../support/project';

const create = (project: Project, tasks) =>
  new MarkdownStateManager(project.folder).change((transaction) =>
    createTasks(transaction, new BoardLocation(project.folder), tasks),
  );

test('new tasks link to each other, forwards too, and to the board', async () => {
  const project = new Project({ 'TASK-1.md': taskText('title: Old\nrank: a0') });
  await create(project, [
    { ref: 'api', title: 'API', dependsOn: ['Schema, first', 'task-1'], parent: 'epic' },
    { ref: 'Schema, first', title: 'Schema', stage: 'doing' },
    { ref: 'epic', title: 'Epic', text: taskText('kind: epic', '\nWhy\n') },
  ]);
  expect(await project.call('list')).toMatchObject([
    { id: 'TASK-1' },
    { id: 'TASK-2', dependsOn: ['TASK-3', 'TASK-1'], parent: 'TASK-4' },
    { id: 'TASK-4', title: 'Epic' },
    { id: 'TASK-3', stage: 'in-progress' },
  ]);
  expect(project.read('TASK-4.md')).toContain('kind: epic');
});

test.each([
  [{ ref: 'b', title: 'B', dependsOn: ['a'] }, 'cycle: a → b → a'],
  [{ ref: 'b', title: 'B', dependsOn: ['c'] }, 'There is no task c'],
  [{ ref: 'b', title: 'B', priority: 'soon' }, 'not a priority'],
  [{ ref: 'a', title: 'B' }, 'called "a"'],
])('one bad task refuses the batch and uses up no id: %j', async (second, message) => {
  const project = new Project({});
  await expect(create(project, [{ ref: 'a', title: 'A', dependsOn: ['b'] }, second])).rejects.toThrow(message);
  expect((await project.call('add', { title: 'First' })).id).toBe('TASK-1');
});

test('a new task is what editing a blank one gives', async () => {
  const line = fc.string({ minLength: 1 }).map((text) => text.trim() || 'x');
  const word = fc.stringMatching(/^[a-z0-9.]{1,6}$/).filter((text) => text !== 'null');
  await fc.assert(
    fc.property(line, fc.array(word), fc.option(word, { nil: undefined }), (title, add, parent) => {
      const edit = {
        set: { id: 'TASK-1', title, parent, due: '2027-03-01' },
        lists: { dependsOn: { map: (item) => item, add } },
        description: 'Why',
        criteria: { add: [{ text: title, done: true }] },
      };
      expect(newTaskText(edit, (field) => field)).toBe(editTask(blankTask(), edit));
    }),
  );
});

test("kanban-md's counter is respected and moved on", async () => {
  const config = 'statuses: [todo, done]\r\nnext_id: 9 # kept by kanban-md\r\n';
  const project = new Project({ 'config.yml': config, 'tasks/007-old.md': taskText('id: 7') });
  expect((await project.call('add', { title: 'New' })).id).toBe('9');
  expect(project.read('config.yml')).toBe(config.replace('9', '10'));
});
