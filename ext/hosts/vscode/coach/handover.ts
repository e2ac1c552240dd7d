import * as vscode from 'vscode';
import type { CoachPiece } from '../../../model/coach/types';

/** What the user decided about one request. */
export interface Choices {
  removed?: string[];
  generateAnyway?: boolean;
}

/** A request that was made or is about to be, with all that the coach would add. */
export interface Exchange extends Choices {
  prompt: string;
  command?: string;
  pieces: CoachPiece[];
}

/** The Chat view takes only text, so the choices wait here until that text arrives at `@board`. */
export class Handover {
  private waiting: { prompt: string; choices: Choices } | undefined;

  async send({ prompt, command, generateAnyway }: Exchange, choices: Choices): Promise<void> {
    this.waiting = { prompt: prompt.trim(), choices: { generateAnyway, ...choices } };
    const query = `@board ${command ? `/${command} ` : ''}${prompt}`;
    await vscode.commands.executeCommand('workbench.action.chat.open', { query });
  }

  take(prompt: string): Choices {
    const { waiting } = this;
    this.waiting = undefined;
    return waiting?.prompt === prompt.trim() ? waiting.choices : {};
  }
}
