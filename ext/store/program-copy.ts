import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from './files';

/** Copies the bundled CLI to where git or a workflow can run it, whatever becomes of this installation. */
export function copyProgram(from: string, to: string): string {
  const isProgram = (name: string): boolean => name.startsWith('cli.js');
  const names = [
    ...readdirSync(from).filter(isProgram),
    ...readdirSync(join(from, 'lib')).map((name) => join('lib', name)),
  ];
  for (const name of names) writeAtomically(join(to, name), readFileSync(join(from, name)), { flush: false });
  // The project around it may say that .js files are modules.
  writeAtomically(join(to, 'package.json'), '{ "type": "commonjs" }\n');
  return join(to, 'cli.js');
}
