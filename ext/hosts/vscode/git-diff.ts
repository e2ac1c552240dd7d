import * as vscode from 'vscode';
import { checkedRevision, GitService } from '../../git/git-service';
import type { Comparison } from '../session/host-requests';

const SCHEME = 'agent-board-git';

const uriOf = (root: string, revision: string, path: string): vscode.Uri =>
  vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query: JSON.stringify({ root, revision }) });

/** Files at a commit. VS Code's own git extension serves only repositories that it has open. */
export function registerGitContent(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    async provideTextDocumentContent({ path, query }): Promise<string> {
      const { root, revision } = JSON.parse(query) as { root: string; revision: string };
      const [bytes] = (await GitService.at(root).blobs([`${checkedRevision(revision)}:${path.slice(1)}`])).values();
      return bytes?.includes(0) ? `A binary file of ${bytes.length} bytes.` : (bytes?.toString() ?? '');
    },
  });
}

export async function openDiff({ root, from, to, paths, title }: Comparison): Promise<void> {
  const pairs = paths.map((path) => [uriOf(root, from, path), uriOf(root, to, path)] as const);
  // The board's tab stays in sight, so that the criteria are beside the diff.
  const { activeTab, viewColumn } = vscode.window.tabGroups.activeTabGroup;
  const other = viewColumn === vscode.ViewColumn.One ? 'Second' : 'First';
  if (activeTab?.input instanceof vscode.TabInputWebview)
    await vscode.commands.executeCommand(`workbench.action.focus${other}EditorGroup`);
  if (pairs.length === 1) await vscode.commands.executeCommand('vscode.diff', ...(pairs[0] ?? []), title);
  else
    await vscode.commands.executeCommand(
      'vscode.changes',
      title,
      pairs.map(([before, after]) => [after, before, after]),
    );
}

/** As text: a `Uri` would decode `%26` in the query and so cut a title at its ampersand. */
export const openUrl = async (url: string): Promise<void> =>
  void (await vscode.env.openExternal(url as unknown as vscode.Uri));

export const openFolder = async (folder: string): Promise<void> =>
  vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(folder), { forceNewWindow: true });
