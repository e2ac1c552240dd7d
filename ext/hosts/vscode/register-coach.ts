import * as vscode from 'vscode';
import type { Proposal } from '../../model/planning/proposal';
import { watchFailedCommands } from './coach/failed-commands';
import { type Choices, type Exchange, Handover } from './coach/handover';
import { CoachStatus } from './coach/status';
import type { Palette } from './palette';

export function registerCoach(palette: Palette): void {
  const status = new CoachStatus(palette.current);
  const handover = new Handover();
  const participant = vscode.chat.createChatParticipant(
    'agent-board.board',
    async (request, { history }, stream, token) => {
      const { answer } = await import('./coach/participant');
      return answer({ palette, status, stream, token, history, request, choices: handover.take(request.prompt) });
    },
  );
  participant.iconPath = new vscode.ThemeIcon('project');
  palette.context.subscriptions.push(participant, status, watchFailedCommands());

  const asking = (): Promise<typeof import('./coach/ask')> => import('./coach/ask');
  palette.register('ask', async () => (await asking()).askAgentBoard(palette, handover));
  // For the buttons under an answer.
  palette.register('coach.again', (exchange: Exchange, choices: Choices) => handover.send(exchange, choices));
  palette.register('coach.trim', async (exchange: Exchange) => (await asking()).sendTrimmed(handover, exchange));
  palette.register('coach.show', async (content: string) =>
    vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: 'markdown', content })),
  );
  palette.register('coach.showTask', (path: string) => palette.views.follow({ kind: 'intent', action: 'show', path }));
  palette.register('coach.review', (proposal: Proposal) =>
    palette.views.follow({ kind: 'intent', action: 'plan', proposal }),
  );
  palette.register('coach.addTask', async (title: string) => {
    const { path } = await palette.call('add', { title });
    await palette.views.follow({ kind: 'intent', action: 'show', path });
  });
}
