import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { GitService } from '../../git/git-service';
import { newFile, type RawChange } from '../../git/raw';
import { isTaskPath } from '../../model/layout';
import type { Version } from '../../model/plan/diff';
import { SETTINGS_FILE, type Settings } from '../../model/settings';
import type { TaskFile } from '../../model/task';
import { settingsFrom } from '../board-settings';
import { decode, type FileText, readBoardFile } from '../files';
import { MarkdownStateManager } from '../markdown-state-manager';
import { taskFromFile, yieldToOthers } from '../task-index';

export type Blobs = Map<string | undefined, Buffer>;

/** Git on macOS composes names, where the disk may give a letter and its accent apart. */
const asGitSpells = (path: string): string => (process.platform === 'darwin' ? path.normalize() : path);

/** A board as git knows it. A `path` is from the board folder, a `gitPath` from the repository's root. */
export class BoardRepository {
  readonly git: GitService;
  readonly folder: string;

  constructor(readonly store: MarkdownStateManager) {
    this.git = GitService.at(store.location.folder);
    this.folder = asGitSpells(store.location.pathInRepository);
  }

  gitPath(path: string): string {
    return asGitSpells(this.folder ? `${this.folder}/${path}` : path);
  }

  pathOf(gitPath: string): string {
    return this.folder ? gitPath.slice(this.folder.length + 1) : gitPath;
  }

  /** The same board in another checkout of the repository. */
  in(checkout: GitService): BoardRepository {
    return relative(checkout.root, this.git.root) === ''
      ? this
      : new BoardRepository(new MarkdownStateManager(join(checkout.root, this.folder)));
  }

  isTask(gitPath: string): boolean {
    const hasConfig = (folder: string): boolean =>
      ['yml', 'yaml'].some((ending) => existsSync(this.store.location.absolute(`${folder}config.${ending}`)));
    return gitPath.startsWith(this.gitPath('')) && isTaskPath(this.pathOf(gitPath), hasConfig);
  }

  private versionFrom(gitPath: string, content: FileText | undefined): Version | undefined {
    const file = content && this.isTask(gitPath) ? taskFromFile(this.pathOf(gitPath), content) : undefined;
    return file && content && { file, text: content.text };
  }

  /** Undefined for no file, and for one that is not a task. */
  version(gitPath: string, bytes: Buffer | undefined): Version | undefined {
    return this.versionFrom(gitPath, bytes && decode(bytes));
  }

  taskBlobNames(changes: readonly RawChange[]): (string | undefined)[] {
    return changes.filter(({ path }) => this.isTask(path)).flatMap(({ before, after }) => [before, after]);
  }

  /** The tasks before and after some changes. A side with no blob that is not a deletion is in the work tree. */
  versions(changes: readonly RawChange[], blobs: Blobs): [before: Version[], after: Version[]] {
    const afterOf = ({ status, path, after }: RawChange): Version | undefined =>
      after || status === 'D'
        ? this.version(path, blobs.get(after))
        : this.isTask(path)
          ? this.versionFrom(path, readBoardFile(this.store.location, this.pathOf(path)))
          : undefined;
    return [
      changes.flatMap(({ oldPath, before }) => this.version(oldPath, blobs.get(before)) ?? []),
      changes.flatMap((change) => afterOf(change) ?? []),
    ];
  }

  /** From a commit to the work tree, new files included. */
  async changesSince(revisions: string[]): Promise<RawChange[]> {
    const [tracked, status] = await Promise.all([
      this.git.changes(revisions, this.folder),
      this.git.status(this.folder),
    ]);
    const changes = new Map(tracked.map((change) => [change.path, change]));
    for (const { code, path } of status) {
      if (code === '??') changes.set(path, newFile(path, changes.get(path)?.before));
    }
    return [...changes.values()];
  }

  /** For each of `revisions`, the text of a board file there. */
  async textsAt(path: string, revisions: (string | undefined)[]): Promise<(string | undefined)[]> {
    const names = revisions.map((revision) => revision && `${revision}:${this.gitPath(path)}`);
    const blobs = await this.git.blobs(names);
    return names.map((name) => blobs.get(name)?.toString());
  }

  async settingsAt(revision: string): Promise<Settings> {
    const names = [SETTINGS_FILE, 'config.yml'].map((path) => `${revision}:${this.gitPath(path)}`);
    const blobs = await this.git.blobs(names);
    const [own, other] = names.map((name) => blobs.get(name)).map((bytes) => bytes && decode(bytes));
    return settingsFrom(own, other);
  }

  /** A commit's files: the tasks that the board has read already, since the work tree has the same, and the blobs of the rest. */
  async againstWorkTree(
    commit: string,
  ): Promise<{ same: { blob: string; file: TaskFile }[]; others: Map<string, string> }> {
    const asked = Promise.all([this.git.tree(commit, [this.folder]), this.git.changes([commit], this.folder)]);
    // Git starts first, and works while the index is checked.
    const [[others, changes], files] = await Promise.all([asked, yieldToOthers().then(() => this.store.readFiles())]);
    const differing = new Set(changes.map(({ path }) => path));
    const same = files.flatMap((file) => {
      const path = this.gitPath(file.path);
      const blob = others.get(path);
      return blob && !file.unreadable && !differing.has(path) && others.delete(path) ? { blob, file } : [];
    });
    return { same, others };
  }
}
