import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from './files';

/** Copies the CLI to where git, a workflow or an agent can run it, whatever becomes of this installation. The `quick` part serves the first two. */
export function copyProgram(from: string, to: string, part: 'quick' | 'whole' = 'whole'): string {
  const quick = readFileSync(join(from, 'lib', 'quick.js'), 'utf8');
  const isWanted = (name: string): boolean =>
    part === 'whole' || name.startsWith('quick.') || quick.includes(`./lib/${name}`);
  const names = [
    'cli.js',
    ...readdirSync(join(from, 'lib'))
      .filter(isWanted)
      .map((name) => join('lib', name)),
  ];
  for (const name of names) writeAtomically(join(to, name), readFileSync(join(from, name)), { flush: false });
  // The project around it may say that .js files are modules.
  writeAtomically(join(to, 'package.json'), '{ "type": "commonjs" }\n');
  return join(to, 'cli.js');
}
