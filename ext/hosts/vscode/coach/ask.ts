import * as vscode from 'vscode';
import { prepareTurn } from '../../../ai/coach/pipeline';
import { requireTrust } from '../../../git/run';
import { estimateTokens } from '../../../model/agents/conversation';
import { scorePrompt } from '../../../model/coach/prompt-score';
import type { CoachOptions } from '../../../model/coach/types';
import { plural } from '../../../model/words';
import type { Palette } from '../palette';
import { plainText } from '../plain-text';
import type { Exchange, Handover } from './handover';
import { coachOptions } from './options';

const ROUTE = { id: 'route', label: 'Pick the model by complexity', description: "otherwise the backend's usual one" };

/** Shows what would be sent, and sends what stays ticked. */
export async function sendTrimmed(handover: Handover, exchange: Exchange): Promise<void> {
  const items = [
    ...exchange.pieces.map(({ id, label, kind, text }) => ({
      id,
      label: plainText(label),
      description: `${kind === 'file' ? 'open file' : kind}, ${plural(estimateTokens(text), 'token')}`,
    })),
    ROUTE,
  ].map((item) => ({ ...item, picked: !exchange.removed?.includes(item.id) }));
  const kept = await vscode.window.showQuickPick(items, {
    canPickMany: true,
    title: 'Sent with your request',
    placeHolder: 'Untick what should stay out, then press Enter',
  });
  if (kept)
    await handover.send(exchange, { removed: items.filter((item) => !kept.includes(item)).map(({ id }) => id) });
}

function typePrompt(options: CoachOptions): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    title: 'Ask Agent Board',
    placeHolder: 'Add a date picker to the booking form',
    validateInput(typed) {
      const { score, tips } = scorePrompt(typed, options);
      const message = `Prompt ${score}/10. ${tips[0] ?? ''}`;
      return typed.trim() ? { message, severity: vscode.InputBoxValidationSeverity.Info } : undefined;
    },
  });
}

export async function askAgentBoard({ current, views }: Palette, handover: Handover): Promise<void> {
  requireTrust();
  const { store } = current.board;
  const options = coachOptions(store.location.projectRoot);
  const prompt = (await typePrompt(options))?.trim();
  if (!prompt) return;
  // The Chat view answers only while it is turned on and VS Code has a model of its own.
  const isTurnedOff = vscode.workspace.getConfiguration('chat').get('disableAIFeatures');
  if (isTurnedOff || (await vscode.lm.selectChatModels()).length === 0)
    return views.follow({ kind: 'intent', action: 'chat', chat: { text: prompt, coach: true } });
  const { pieces, recalled } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window },
    (progress) => prepareTurn({ ...options, store, prompt, onProgress: (message) => progress.report({ message }) }),
  );
  await (recalled ? handover.send({ prompt, pieces }, {}) : sendTrimmed(handover, { prompt, pieces }));
}
