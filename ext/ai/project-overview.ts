import type { ContextPiece } from '../model/agents/run';
import { addTo } from '../model/collections';
import { fileNameOf } from '../model/ids';
import type { Workspace } from './workspace';

const KEY_FILES =
  /^(package\.json|pyproject\.toml|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?|[^/]+\.csproj|README(\.md)?)$/i;
const MOST_NAMED = 5;

/** Each folder on a line with its files, within `length` characters. Those in `home` come first, then the shallow ones. */
export function fileTree(files: readonly string[], length: number, home: string): string {
  const folders = new Map<string, string[]>();
  for (const path of files) addTo(folders, path.slice(0, path.lastIndexOf('/') + 1), fileNameOf(path));
  const perFolder = Math.max(8, Math.floor(length / 18 / folders.size));
  const isAway = (folder: string): number => Number(folder !== '' && !folder.startsWith(home));
  const depthOf = (folder: string): number => folder.split('/').length;
  const lines: string[] = [];
  let used = 0;
  for (const [folder, names] of [...folders].sort(([a], [b]) => isAway(a) - isAway(b) || depthOf(a) - depthOf(b))) {
    const shown = folder === '' || folder === home ? Math.max(perFolder, 30) : perFolder;
    const line = `${folder || './'}: ${names.slice(0, shown).join(', ')}${names.length > shown ? `, and ${names.length - shown} more` : ''}`;
    used += line.length + 1;
    if (used > length) break;
    lines.push(line);
  }
  const more = folders.size - lines.length;
  return [...lines.sort(), ...(more > 0 ? [`And ${more} more folders.`] : [])].join('\n');
}

/** The files that a text names, then the manifests and the README. Those in `home` come first. */
export async function keyFiles(
  workspace: Workspace,
  all: readonly string[],
  text: string,
  home: string,
): Promise<ContextPiece[]> {
  const files = [...all.filter((path) => path.startsWith(home)), ...all.filter((path) => !path.startsWith(home))];
  const isKey = (path: string): boolean => KEY_FILES.test(path.startsWith(home) ? path.slice(home.length) : path);
  const words = new Set(text.match(/[\w@./-]+\.\w+/g));
  const named = files.filter((path) => words.has(path) || words.has(fileNameOf(path))).slice(0, MOST_NAMED);
  const paths = new Set([...named, ...files.filter(isKey).slice(0, 3)]);
  paths.delete('AGENTS.md');
  const read = (path: string): Promise<ContextPiece[]> =>
    workspace.read(path).then(
      (content) => [{ kind: 'file', path, text: content }],
      () => [],
    );
  return (await Promise.all([...paths].map(read))).flat();
}
