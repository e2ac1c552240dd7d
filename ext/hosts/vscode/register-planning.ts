import { relative } from 'node:path';
import * as vscode from 'vscode';
import type { ProposalRequest } from '../../commands/planning/auto-plan';
import { realPath, toPosix } from '../../store/location';
import type { Palette } from './palette';
import { plainText } from './plain-text';

async function next(palette: Palette): Promise<void> {
  const task = await palette.call('next', {});
  const text = task ? `${task.id} ${task.title}: ${task.reasons.join('; ')}.` : 'No task is ready and free.';
  const wantsTask = await vscode.window.showInformationMessage(plainText(text), ...(task ? ['Show'] : []));
  if (task && wantsTask) await palette.views.follow({ kind: 'intent', action: 'show', path: task.path });
}

async function openReport(palette: Palette, kind: 'standup' | 'sprint'): Promise<void> {
  const { markdown } = await palette.callWithProgress('Writing the report', 'report', { kind });
  await vscode.window.showTextDocument(
    await vscode.workspace.openTextDocument({ language: 'markdown', content: `${markdown}\n` }),
  );
}

export function registerPlanning(palette: Palette): void {
  const { views } = palette;
  const propose = (request: ProposalRequest): unknown => views.follow({ kind: 'intent', action: 'plan', request });
  for (const [name, screen] of [
    ['showPlans', 'plans'],
    ['showSprints', 'sprints'],
    ['showInsights', 'insights'],
  ] as const)
    palette.register(name, () => views.follow({ kind: 'intent', action: 'screen', screen }));
  palette.register('autoPlan', () => propose({}));
  palette.register('planFile', (uri: vscode.Uri | undefined = vscode.window.activeTextEditor?.document.uri) =>
    propose({ spec: uri && toPosix(relative(palette.current.board.store.location.projectRoot, realPath(uri.fsPath))) }),
  );
  palette.register('splitTask', async () => {
    const task = await palette.pickTask('Split a task', await palette.call('list', { filter: 'is:open' }));
    if (task) await propose({ taskId: task.path });
  });
  palette.register('next', () => next(palette));
  palette.register('standUp', () => openReport(palette, 'standup'));
  palette.register('sprintReport', () => openReport(palette, 'sprint'));
}
