import { join } from 'node:path';
import { root } from '../../scripts/tools.mjs';
import { Project, taskText } from './project';

export const referenceServer = (name: string) =>
  join(root, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);

/** A small repository with a task, a memory and a secret, where the scripted model is approved. */
export function chatProject(files = {}) {
  const project = new Project({
    'TASK-7.md': taskText('id: TASK-7\ntitle: Limit logins\nstage: todo', 'Five tries a minute.\n'),
    'memory/cents.md': '---\nkind: decision\n---\nPrices are stored in cents.\n',
    '../package.json': '{"devDependencies": {"typescript": "5", "vitest": "4"}}',
    '../src/login.ts': 'export function login(user) {\n  return user.ok;\n}\n',
    '../src/cart/total.ts': 'export const total = 1;\n',
    '../src/cart/.env': 'KEY=hidden-value\n',
    ...files,
  }).commitAll();
  project.cli(['trust', 'lm-studio']);
  return project;
}
