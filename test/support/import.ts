import { join } from 'node:path';
import { Project } from './project';
import { scratchFolder, writeFiles } from './scratch';

export function sourceFile(name: string, text: string | Buffer) {
  const folder = scratchFolder('source');
  writeFiles(folder, { [name]: text });
  return join(folder, name);
}

export async function imported(path: string, fields = {}, project = new Project({})) {
  const result = await project.call('import', { path, ...fields });
  const tasks = await Promise.all(result.tasks.map(({ id }) => project.call('show', { id })));
  return { ...result, tasks, project };
}
