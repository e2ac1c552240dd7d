import type { Frame } from 'playwright-core';

/** From the next input to the frame after the page's last change, once it has been still for a while. */
const UNTIL_STILL = `window.still = new Promise((resolve) => {
  let start, last, timer;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (document.querySelector('vscode-progress-ring, .codicon-modifier-spin, [aria-busy=true]')) return wait();
      observer.disconnect();
      resolve(last - start);
    }, 280);
  };
  const painted = () => requestAnimationFrame(() => setTimeout(() => { last = performance.now(); wait(); }));
  const observer = new MutationObserver(() => start && painted());
  observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  for (const type of ['click', 'input']) addEventListener(type, (event) => { start ??= event.timeStamp; painted(); }, { capture: true, once: true });
}), 0`;

/** Opens each screen as a person does, and goes back to the board. */
export async function visitScreens(frame: Frame, record: (label: string, ms: number) => void) {
  const time = async (label: string, act: () => Promise<unknown>) => {
    await frame.waitForTimeout(100);
    await frame.evaluate(UNTIL_STILL);
    await act();
    record(label, await frame.evaluate('still'));
  };
  const screen = (name: string) => () =>
    frame.getByRole('navigation').getByRole('button', { name }).dispatchEvent('click');
  const listView = () => frame.getByRole('button', { name: 'List view' }).dispatchEvent('click');
  const lanes = (value: string) => () => frame.getByLabel('Swimlanes').selectOption(value);

  await time('open a task', () => frame.locator('[data-task-id]').first().dispatchEvent('click'));
  await frame.locator('.detail').press('Escape');
  await time('filter, with the text searched', () => frame.getByLabel('Filter and search').fill('error page'));
  await frame.getByLabel('Filter and search').fill('');
  await time('open the list view', listView);
  await listView();
  await time('open swimlanes', lanes('assignee'));
  await lanes('none')();
  for (const name of ['Plans', 'Sprints', 'Insights', 'Agents', 'Board', 'Chat'])
    await time(`open ${name}`, screen(name));
  await screen('Chat')();
  await screen('Board')();
}
