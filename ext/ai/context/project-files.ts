import fuzzysort, { type Snapshot } from 'fuzzysort';
import { Workspace } from '../workspace';

const FRESH_MS = 5000;

/** A project's files and folders at one moment. A folder ends in a slash. */
export class ProjectFiles {
  private snapshot: Snapshot | undefined;
  readonly paths: string[];

  constructor(readonly files: readonly string[]) {
    const folders = new Set<string>();
    for (const file of files)
      for (
        let end = file.lastIndexOf('/');
        end > 0 && !folders.has(file.slice(0, end + 1));
        end = file.lastIndexOf('/', end - 1)
      )
        folders.add(file.slice(0, end + 1));
    this.paths = [...files, ...folders];
  }

  /** The paths that are `name` or end in it, whatever the letter case. */
  endingIn(name: string): string[] {
    const pattern = new RegExp(`(^|/)${name.normalize().replace(/[^\w\u0080-\uffff]/g, '\\$&')}/?$`, 'i');
    const isAscii = !/[^ -~]/.test(name);
    return this.paths.filter((path) => pattern.test(isAscii ? path : path.normalize()));
  }

  search(query: string, limit: number): string[] {
    if (!query) return this.paths.filter((path) => /^[^./][^/]*\/?$/.test(path)).slice(0, limit);
    this.snapshot ??= fuzzysort.snapshot(this.paths);
    return fuzzysort.go(query, this.snapshot, { limit, threshold: 0 }).map(({ target }) => target);
  }
}

const listings = new Map<string, { at: number; files: Promise<ProjectFiles> }>();

/** While somebody types, the last list serves and the next is made meanwhile. `isExact` waits for a new one. */
export async function projectFiles(root: string, isExact = false): Promise<ProjectFiles> {
  const last = listings.get(root);
  if (last && !isExact && Date.now() - last.at < FRESH_MS) return last.files;
  const listing = async (): Promise<ProjectFiles> => {
    const [files, old] = await Promise.all([new Workspace(root).files(), last?.files.catch(() => undefined)]);
    const isSame = old?.files.length === files.length && files.every((file, index) => file === old.files[index]);
    const made = isSame ? old : new ProjectFiles(files);
    listings.set(root, { at: Date.now(), files: Promise.resolve(made) });
    return made;
  };
  const next = listing();
  next.catch(() => listings.delete(root));
  listings.set(root, { at: Date.now(), files: last?.files ?? next });
  return isExact ? next : (last?.files ?? next);
}
