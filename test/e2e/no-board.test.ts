import { expect, test } from 'vitest';
import { Project, taskText } from '../support/project';
import { writeFiles } from '../support/scratch';

test("with no board, a command names another tool's tasks and a way that works", () => {
  const project = new Project();
  expect(project.cli(['list']).stderr).not.toContain('has tasks');
  writeFiles(project.root, { 'backlog/tasks/task-1 - Old.md': taskText('title: Old') });
  expect(project.cli(['list'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('in place with --dir backlog, or copy them with "agent-board import backlog"'),
  });
  expect(project.json('list', '--dir', 'backlog')).toMatchObject([{ title: 'Old' }]);
  expect(project.json('import', 'backlog').imported).toBe(1);
});
