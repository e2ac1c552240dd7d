import { askHost } from '../host';
import { cards } from './cards';
import { filter } from './lanes';
import { onChanged } from './signal';
import { setView, view } from './view';

export const isSearching = (): boolean => filter().text !== '' && view.found?.text !== filter().text;

/** Titles filter as you type. The host adds what it finds in the tasks' text, typos forgiven, one search at a time. */
export function followFilter(): void {
  let asked = { text: '', board: cards.info };
  let isWaiting = false;
  onChanged(async () => {
    const { text } = filter();
    if (isWaiting || (text === asked.text && cards.info === asked.board)) return;
    asked = { text, board: cards.info };
    if (text === '') return setView({ found: undefined });
    isWaiting = true;
    // After the frame that shows the keystroke, which the host's work would compete with.
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const paths = await askHost<string[]>({ type: 'findPaths', text }).catch(() => []);
    isWaiting = false;
    setView({ found: { text, paths: new Set(paths) } });
  });
}
