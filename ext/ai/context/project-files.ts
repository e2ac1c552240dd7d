import fuzzysort from 'fuzzysort';
import { escapeRegExp } from '../../model/words';
import { Workspace } from '../workspace';

const FRESH_MS = 5000;
/** A list that is slow to make is kept this many times as long as that took. */
const FRESH_FACTOR = 100;
const MOST_RANKED = 200;

/** A project's files and folders at one moment. A folder ends in a slash. */
class ProjectFiles {
  /** The shortest first. */
  private readonly paths: string[];
  private readonly lines: string;

  constructor(readonly files: readonly string[]) {
    const folders = new Set<string>();
    for (const file of files)
      for (
        let end = file.lastIndexOf('/');
        end > 0 && !folders.has(file.slice(0, end + 1));
        end = file.lastIndexOf('/', end - 1)
      )
        folders.add(file.slice(0, end + 1));
    this.paths = [...files, ...folders].sort((a, b) => a.length - b.length);
    this.lines = `\n${this.paths.join('\n')}\n`;
  }

  /** The paths that are `name` or end in it, whatever the letter case. */
  endingIn(name: string): string[] {
    const pattern = new RegExp(`(^|/)${escapeRegExp(name.normalize())}/?$`, 'i');
    const isAscii = !/[^ -~]/.test(name);
    return this.paths.filter((path) => pattern.test(isAscii ? path : path.normalize()));
  }

  /** Ranking every path takes too long in a large project, so patterns of falling strictness pick those to rank. */
  search(query: string, limit: number): string[] {
    if (!query)
      return this.paths
        .filter((path) => /^[^./][^/]*\/?$/.test(path))
        .sort()
        .slice(0, limit);
    const { lines } = this;
    const letters = query.slice(0, 100).replace(/\s/g, '').split('').map(escapeRegExp);
    const inOrder = (stops: string): string[] => letters.map((letter) => `[^${letter}${stops}]*${letter}`);
    const patterns = [
      `${escapeRegExp(query)}[^/\\n]*/?(?=\\n)`,
      `${letters[0]}${inOrder('/\\n').slice(1).join('')}[^/\\n]*(?=\\n)`,
      `\\n${inOrder('\\n').join('')}`,
    ];
    const found = new Set<string>();
    for (const pattern of patterns) {
      if (found.size >= limit) break;
      for (const { index, 0: match } of lines.matchAll(new RegExp(pattern, 'gi'))) {
        found.add(lines.slice(lines.lastIndexOf('\n', index) + 1, lines.indexOf('\n', index + match.length)));
        if (found.size === MOST_RANKED) break;
      }
    }
    return fuzzysort.go(query, [...found], { limit, threshold: 0 }).map(({ target }) => target);
  }
}

const listings = new Map<string, { until: number; files: Promise<ProjectFiles> }>();

/** While somebody types, the last list serves and the next is made meanwhile. `isExact` waits for a new one. */
export async function projectFiles(root: string, isExact = false): Promise<ProjectFiles> {
  const last = listings.get(root);
  if (last && !isExact && Date.now() < last.until) return last.files;
  const start = Date.now();
  const listing = async (): Promise<ProjectFiles> => {
    const [files, old] = await Promise.all([new Workspace(root).files(), last?.files.catch(() => undefined)]);
    const isSame = old?.files.length === files.length && files.every((file, index) => file === old.files[index]);
    const made = isSame ? old : new ProjectFiles(files);
    listings.set(root, {
      until: Date.now() + Math.max(FRESH_MS, (Date.now() - start) * FRESH_FACTOR),
      files: Promise.resolve(made),
    });
    return made;
  };
  const next = listing();
  next.catch(() => listings.delete(root));
  listings.set(root, { until: Number.POSITIVE_INFINITY, files: last?.files ?? next });
  return isExact ? next : (last?.files ?? next);
}
