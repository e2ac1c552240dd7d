import { outline, withoutCriteria } from '../body';
import { type BoardExport, columnsOf, type ExportedTask } from './own-export';

const STYLE = `
:root { color-scheme: light dark; --line: color-mix(in srgb, CanvasText 22%, Canvas); --soft: color-mix(in srgb, CanvasText 72%, Canvas); }
body { margin: 0; padding: 16px; font: 14px/1.45 system-ui, sans-serif; background: Canvas; color: CanvasText; }
h1 { margin: 0 0 12px; font-size: 20px; }
h2 { margin: 4px 4px 8px; font-size: 14px; }
main { display: flex; gap: 12px; align-items: start; }
section { flex: 1 0 260px; min-width: 0; max-width: 480px; padding: 8px; border-radius: 8px; background: color-mix(in srgb, CanvasText 5%, Canvas); }
details { margin-top: 6px; border: 1px solid var(--line); border-radius: 6px; background: Canvas; overflow-wrap: anywhere; }
summary { display: block; padding: 8px 10px; cursor: pointer; }
small, h2 span { color: var(--soft); font-weight: normal; }
small { display: block; font-size: 12px; }
details > div { padding: 0 10px; border-top: 1px solid var(--line); }
p { white-space: pre-wrap; }
ul { padding: 0; list-style: none; }
@media (max-width: 600px) { main { flex-direction: column; align-items: stretch; } section { flex: none; max-width: none; } }
`;

const text = (value: string): string => value.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

function line(...facts: unknown[]): string {
  const shown = facts.filter(Boolean).join(' · ');
  return shown && `<small>${text(shown)}</small>`;
}

function card(task: ExportedTask): string {
  const { id, points, criteriaProgress: progress, blockedBy, dependsOn, body } = task;
  const parts = outline(body, 0);
  const prose = withoutCriteria(body, parts, [])
    .replace(/^<!--.*-->\r?$/gm, '')
    .replace(/(\r?\n){3,}/g, '\n\n')
    .trim();
  const criteria = parts.criteria.map((criterion) => `<li>${criterion.done ? '☑' : '☐'} ${text(criterion.text)}</li>`);
  const summary = [
    line(id, task.priority, points !== null && `${points} pt`, progress && `${progress.done}/${progress.total}`),
    text(task.title),
    line(...task.assignees.map((name) => `@${name}`), ...task.labels.map((name) => `#${name}`)),
    line(task.due && `Due ${task.due}`, blockedBy.length > 0 && `Blocked by ${blockedBy.join(', ')}`),
  ];
  const links = line(
    task.parent && `Part of ${task.parent}`,
    dependsOn.length > 0 && `Depends on ${dependsOn.join(', ')}`,
    task.sprint && `Sprint ${task.sprint}`,
  );
  const detail = [
    links && `<p>${links}</p>`,
    criteria.length > 0 ? `<ul>${criteria.join('')}</ul>` : '',
    prose && `<p>${text(prose)}</p>`,
  ].join('');
  return `<details data-task-id="${text(id)}"><summary>${summary.join('')}</summary><div>${detail || '<p>No description.</p>'}</div></details>\n`;
}

/** One page that runs and loads nothing. */
export function boardAsHtml(board: BoardExport): string {
  const columns = columnsOf(board).map(
    ({ name, tasks }) =>
      `<section>\n<h2>${text(name)} <span>${tasks.length}</span></h2>\n${tasks.map(card).join('')}</section>\n`,
  );
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${text(board.name)}</title>
<style>${STYLE}</style>
<header><h1>${text(board.name)}</h1></header>
<main>
${columns.join('')}</main>
</html>
`;
}
