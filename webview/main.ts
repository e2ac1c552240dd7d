import '@vscode/codicons/dist/codicon.css';
import './styles/base.css';
import './styles/board.css';
import './styles/card.css';
import './styles/detail.css';
import type { HostMessage, Intent } from '../ext/hosts/session/protocol';
import { App } from './app';
import { revealCursor } from './board/cursor';
import { onKeyDown } from './board/keyboard';
import { startAdding } from './board/quick-add';
import { connect, sayHello, surface } from './host';
import { openTask } from './state/actions';
import { cards } from './state/cards';
import { followFilter } from './state/full-text';
import { setView, view } from './state/view';

function follow(intent: Intent): void {
  if (intent.action === 'add') startAdding();
  const card = intent.action === 'show' ? cards.at(intent.path) : undefined;
  if (card) {
    openTask(card);
    revealCursor();
  }
}

function receive(message: HostMessage): void {
  if (message.kind === 'reply') setView({ history: { undo: message.undo, redo: message.redo } });
  else if (message.kind === 'intent') follow(message);
  else if (message.kind === 'unavailable') setView({ connectionLost: message.reason });
  else if (message.kind === 'changes') {
    if (!cards.receive(message)) sayHello();
    if (view.connectionLost) setView({ connectionLost: undefined });
    if (surface === 'browser') document.title = `${message.info.name} · Agent Board`;
  }
}

connect(receive, (connectionLost) => setView({ connectionLost }));
followFilter();
document.addEventListener('keydown', onKeyDown);
document.body.append(new App());
