import { html, nothing, render } from 'lit';

export interface MenuItem {
  label: string;
  /** The key that does the same on the board. */
  key?: string;
  run(): unknown;
}

const MARGIN = 4;

/** A context menu at a point of the page, with a line between its groups. The focus returns to where it was. */
export function showMenu(name: string, groups: MenuItem[][], { x, y }: { x: number; y: number }): void {
  const menu = Object.assign(document.createElement('dialog'), { className: 'menu', ariaLabel: name });
  const row = ({ label, key, run }: MenuItem): unknown => {
    const choose = (): void => {
      menu.close();
      run();
    };
    return html`<button type="button" role="menuitem" aria-keyshortcuts=${key ?? nothing} @click=${choose} @pointermove=${(event: Event) => (event.currentTarget as HTMLElement).focus()}><span>${label}</span><span aria-hidden="true">${key}</span></button>`;
  };
  const filled = groups.filter((group) => group.length > 0);
  render(
    html`<div role="menu" aria-label=${name}>${filled.map((group) => html`<div role="group">${group.map(row)}</div>`)}</div>`,
    menu,
  );

  const items = [...menu.querySelectorAll('button')];
  menu.addEventListener('keydown', (event) => {
    event.stopPropagation();
    const at = items.indexOf(document.activeElement as HTMLButtonElement);
    const next = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    items.at(next)?.focus();
  });
  const close = (): void => menu.close();
  menu.addEventListener('pointerdown', (event) => event.target === menu && close());
  menu.addEventListener('contextmenu', (event) => event.preventDefault());
  menu.addEventListener('close', () => {
    menu.remove();
    window.removeEventListener('blur', close);
  });
  window.addEventListener('blur', close);

  document.body.append(menu);
  menu.showModal();
  menu.style.left = `${Math.max(MARGIN, Math.min(x, innerWidth - menu.offsetWidth - MARGIN))}px`;
  menu.style.top = `${Math.max(MARGIN, Math.min(y, innerHeight - menu.offsetHeight - MARGIN))}px`;
}
