import { readdirSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { isSecretName, isSecretPath, redact } from '../model/agents/secrets';
import { idInBranch } from '../model/branch-name';
import { today } from '../model/dates';
import { LIMITS } from '../model/limits';
import { staysInProject } from './files';
import { type BoardLocation, isFolder } from './location';

const folderOf = (id: string): string => `sessions/${idInBranch(id)}`;

/** A task's logs from the board folder, oldest first. */
export function sessionLogs(location: BoardLocation, id: string): string[] {
  const folder = location.absolute(folderOf(id));
  const names = isFolder(folder) && staysInProject(location, folder) ? readdirSync(folder) : [];
  return names
    .filter((name) => name.endsWith('.md'))
    .map((name) => `${folderOf(id)}/${name}`)
    .sort();
}

/** Named by the minute, and so that names sort in the order of the runs. */
export function newSessionLog(location: BoardLocation, id: string, agent: string): string {
  const stamp = `${folderOf(id)}/${today()}T${new Date().toTimeString().slice(0, 5).replace(':', '')}`;
  const earlier = sessionLogs(location, id).filter((path) => path.startsWith(stamp)).length;
  return `${stamp}${earlier > 0 ? `.${String(earlier + 1).padStart(2, '0')}` : ''}-${agent}.md`;
}

function dotEnvValues(folder: string): string[] {
  return (isFolder(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const stats =
      name.includes('env') && isSecretPath(name) ? statSync(join(folder, name), { throwIfNoEntry: false }) : undefined;
    if (!stats?.isFile() || stats.size > LIMITS.fileBytes) return [];
    const variables = Object.entries(parseEnv(readFileSync(join(folder, name), 'utf8')) as Record<string, string>);
    return variables.flatMap(([key, value]) => (isSecretName(key) || value.length >= 16 ? value : []));
  });
}

/**
 * Takes out of a log whatever looks like a key, this machine's paths, and the keys in the environment and in `.env`
 * files: those at these checkouts' roots, and in these folders of theirs.
 */
export function redactorFor(
  roots: readonly string[],
  folders: readonly string[],
  ownKey?: string,
): (text: string) => string {
  const inEnvironment = Object.entries(process.env).flatMap(([name, value]) =>
    value && isSecretName(name) ? value : [],
  );
  const searched = new Set(roots.flatMap((root) => ['', ...folders].map((folder) => join(root, folder))));
  const known = [...(ownKey ? [ownKey] : []), ...inEnvironment, ...[...searched].flatMap(dotEnvValues)];
  const places = [
    ...roots.toSorted((a, b) => b.length - a.length).map((root) => [root, '.'] as const),
    [homedir(), '~'] as const,
  ];
  return (text) =>
    places.reduce(
      (rest, [place, name]) => (place.length > 5 ? rest.replaceAll(place, name) : rest),
      redact(text, known),
    );
}
