// First, so that the host sends the board while the rest of this script runs.
import './host';
import '@vscode/codicons/dist/codicon.css';
import './styles/base.css';
import './styles/board.css';
import './styles/card.css';
import './styles/detail.css';
import './styles/git.css';
import './styles/screens.css';
import './styles/agents.css';
// Not `import()`: one of those stops the bundler from leaving out the toolkit's unused 200 KB.
import './agents/agents-screen';
import './planning/insights-screen';
import './planning/plans-screen';
import './planning/sprints-screen';
import type { Changes, HostMessage, Intent } from '../ext/hosts/session/protocol';
import { transcript } from './agents/run-state';
import { App } from './app';
import { revealCursor } from './board/cursor';
import { onKeyDown } from './board/keyboard';
import { startAdding } from './board/quick-add';
import { followChatIntent } from './chat/chat-screen';
import { showHistory } from './git/git-dialog';
import { listen, sayHello, sayPainted, surface } from './host';
import { openProposal, propose, setDrafting } from './planning/proposal-state';
import { showChat, showScreen } from './screens';
import { openTask, showToast } from './state/actions';
import { cards } from './state/cards';
import { followFilter } from './state/full-text';
import { followReview, startReview } from './state/review';
import { setView, view } from './state/view';
import { afterRender } from './ui/element';

function follow(intent: Intent): void {
  if (intent.action === 'reveal') return;
  if (intent.action === 'plan') {
    if (intent.proposal) openProposal(intent.proposal);
    else void propose(intent.request ?? {});
    return;
  }
  if (intent.action === 'chat') {
    showChat();
    followChatIntent(intent.chat);
    return;
  }
  if (intent.action === 'screen') showScreen(intent.screen, intent.item);
  else showScreen('board');
  if (intent.action === 'add') startAdding();
  if (intent.action === 'history') showHistory();
  if (intent.action === 'review') startReview(intent.base);
  if (intent.action !== 'show') return;
  const card = cards.at(intent.path);
  if (!card) return;
  openTask(card);
  revealCursor();
  if (!intent.withHistory) return;
  setView({ showsHistory: true });
  setTimeout(() => document.querySelector('ab-history')?.scrollIntoView(), 300);
}

function takeChanges(changes: Changes): void {
  const isAnotherBoard = cards.info && cards.info.folder !== changes.info.folder;
  if (isAnotherBoard) setDrafting({});
  if (isAnotherBoard)
    setView({
      open: undefined,
      cursor: undefined,
      selected: new Set(),
      review: undefined,
      git: undefined,
      history: {},
      screenItem: undefined,
      recordsVersion: view.recordsVersion + 1,
    });
  if (!cards.receive(changes)) sayHello();
  if (changes.number === 1) afterRender(() => setTimeout(sayPainted, 50));
  if (view.connectionLost) setView({ connectionLost: undefined });
  if (surface === 'browser') document.title = `${changes.info.name} · Agent Board`;
}

function receive(message: HostMessage): void {
  if (message.kind === 'changes') takeChanges(message);
  else if (message.kind === 'git') setView({ git: message.state });
  else if (message.kind === 'intent') follow(message);
  else if (message.kind === 'unavailable') setView({ connectionLost: message.reason });
  else if (message.kind === 'activity') setView({ activity: message.state });
  else if (message.kind === 'run') transcript.receive(message.event);
  else if (message.kind === 'records') setView({ recordsVersion: view.recordsVersion + 1 });
  else if (message.kind === 'reply') {
    setView({ history: { undo: message.undo, redo: message.redo } });
    if (message.warnings?.length) showToast({ text: message.warnings.join('\n'), isError: true });
  }
}

listen(receive);
followFilter();
followReview();
document.addEventListener('keydown', onKeyDown);
document.body.append(new App());
