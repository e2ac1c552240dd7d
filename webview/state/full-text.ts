import { askHost } from '../host';
import { cards } from './cards';
import { filter } from './lanes';
import { onChanged } from './signal';
import { setView, view } from './view';

const PAUSE_MS = 120;

export const isSearching = (): boolean => filter().text !== '' && view.found?.text !== filter().text;

/** Titles filter as you type. After a pause the host adds what it finds in the tasks' text, typos forgiven. */
export function followFilter(): void {
  let asked = { text: '', board: cards.info };
  let timer: ReturnType<typeof setTimeout> | undefined;
  onChanged(() => {
    const { text } = filter();
    if (text === asked.text && cards.info === asked.board) return;
    asked = { text, board: cards.info };
    clearTimeout(timer);
    if (text === '') return;
    timer = setTimeout(async () => {
      const paths = await askHost<string[]>({ type: 'findPaths', text }).catch(() => []);
      if (text === asked.text) setView({ found: { text, paths: new Set(paths) } });
    }, PAUSE_MS);
  });
}
