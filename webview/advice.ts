import type { TemplateResult } from 'lit';
import { splitAdvice } from '../ext/hosts/session/advice';
import { plural } from '../ext/model/words';
import { runCard } from './agents/run-state';
import { commitBoard, resolveConflicts, startTask } from './git/actions';
import { askHost, call, surface } from './host';
import { showChat, showScreen } from './screens';
import { attempt, showToast } from './state/actions';
import { cards } from './state/cards';
import { setView } from './state/view';
import { linkButton, notice } from './ui/controls';
import { closeDialog } from './ui/dialog';

async function fixQuotes(): Promise<void> {
  const fixed = (await attempt(call('check', { fix: true })))?.fixed;
  if (fixed) showToast({ text: `Added quotes in ${plural(fixed.length, 'file')}` });
}

/** The steps that the page takes by itself. The others need an editor. */
const OWN_STEPS: Record<string, (id: string) => unknown> = {
  'agentBoard.init': () => attempt(call('init', {})),
  'agentBoard.commit': () => commitBoard(),
  'agentBoard.resolve': () => resolveConflicts(),
  'agentBoard.start': (id) => startTask({ id, path: id }, false),
  'agentBoard.run': (id) => runCard(cards.withId(id) ?? { id, path: id }),
  'agentBoard.stop': (id) => attempt(call('stop', { id })),
  'agentBoard.agents': () => showScreen('agents'),
  'agentBoard.doctor': () => showScreen('agents'),
  'agentBoard.showSprints': () => showScreen('sprints'),
  'agentBoard.showPlans': () => showScreen('plans'),
  'agentBoard.chat.open': () => showChat(),
  'agentBoard.fixQuotes': fixQuotes,
};

/** One of our own messages, with a button in place of each command that it advises. Not for a user's or a model's text. */
export const advised = (message: string): unknown[] =>
  splitAdvice(message).map((part, index, parts) => {
    if (typeof part === 'string') return part;
    const own = OWN_STEPS[part.command];
    if (!own && surface === 'browser') return part.words;
    const step = parts.slice(0, index).filter((other) => typeof other !== 'string').length;
    return linkButton(part.label, () => {
      closeDialog();
      setView({ toast: undefined });
      return own ? own(part.argument ?? '') : attempt(askHost({ type: 'followAdvice', message, step }));
    });
  });

export const problemNotice = (kind: string, message: string, action?: unknown): TemplateResult =>
  notice(kind, advised(message), action);
