import { oneLine } from '../lines';
import { listChange, type PlanChanges } from './diff';
import { phrasesOf, reorderLine, shorten, summaryLine } from './wording';

/** By this a workflow finds its earlier comment. */
export const COMMENT_MARKER = '<!-- agent-board plan -->';
/** GitHub takes 65,536 characters. Counting bytes stays below that however they are counted. */
const COMMENT_BYTES = 60_000;
const MOST_EDGES = 60;
const MOST_WARNINGS = 30;

/** Text that no host turns into markup, a mention, an issue link, a web link or an emoji. */
export function markdownText(text: string): string {
  return oneLine(text)
    .replace(/[^\x20-\x7e\xa0-\u2029\u202f-\u2065\u206a-\uffff]/g, ' ')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(/[\\`*_[\]~$|]/g, '\\$&')
    .replace(/[@#]|[!%](?=\w)|:(?=\S)|\bwww(?=\.)|\bGH(?=-\d)/gi, '$&&#8203;');
}

/** Only letters and digits, so that no title can end its label. The table has it in full. */
const mermaidText = (text: string): string => text.replace(/[^\p{L}\p{M}\p{N}.,…-]+|-{2,}/gu, ' ').trim();

/** An arrow goes from the task that comes first to the one that waits. A dotted one was removed. */
function dependencyGraph({ changes }: PlanChanges): string[] {
  const edges = changes
    .filter(({ record }) => !record)
    .flatMap((change) => {
      const { added, removed } = listChange(change, 'dependsOn');
      return [
        ...added.map((from) => ({ from, arrow: '-->', to: change.id })),
        ...removed.map((from) => ({ from, arrow: '-. removed .->', to: change.id })),
      ];
    });
  if (edges.length === 0) return [];
  const titles = new Map(changes.map(({ id, title }) => [id, title]));
  const names = new Map<string, string>();
  const node = (id: string): string => {
    const known = names.get(id);
    if (known) return known;
    names.set(id, `t${names.size}`);
    return `${names.get(id)}["${mermaidText(shorten(`${id} ${titles.get(id) ?? ''}`, 40))}"]`;
  };
  const drawn = edges.slice(0, MOST_EDGES).map(({ from, arrow, to }) => `${node(from)} ${arrow} ${node(to)}`);
  const rest =
    edges.length > MOST_EDGES ? [`The graph shows ${MOST_EDGES} of ${edges.length} changed dependencies.`] : [];
  return ['', '```mermaid', `graph LR; ${drawn.join('; ')}`, '```', ...rest];
}

const bytesOf = (lines: string[]): number => new TextEncoder().encode(lines.join('\n')).length + 1;

/** A pull request comment. */
export function planComment(plan: PlanChanges & { warnings: string[] }): string {
  const { changes, warnings } = plan;
  const shownWarnings = [
    ...warnings.slice(0, MOST_WARNINGS),
    ...(warnings.length > MOST_WARNINGS ? [`And ${warnings.length - MOST_WARNINGS} more warnings.`] : []),
  ];
  const head = [
    COMMENT_MARKER,
    `**Plan:** ${summaryLine(plan)} ${markdownText(reorderLine(plan) ?? '')}`.trimEnd(),
    ...(warnings.length > 0
      ? ['', '> [!WARNING]', ...shownWarnings.map((warning) => `> - ${markdownText(shorten(warning, 200))}`)]
      : []),
    ...(changes.length > 0 ? ['', '| Task | Title | Change |', '| --- | --- | --- |'] : []),
  ];
  const fullGraph = dependencyGraph(plan);
  const graph = bytesOf([...head, ...fullGraph]) < COMMENT_BYTES ? fullGraph : [];
  let room = COMMENT_BYTES - bytesOf([...head, ...graph]);
  const rows: string[] = [];
  for (const change of changes) {
    const what = `${change.kind === 'changed' ? '' : `**${change.kind}**: `}${markdownText(shorten(phrasesOf(change).join('; '), 400))}`;
    const row = `| ${markdownText(shorten(change.id, 60))} | ${markdownText(shorten(change.title, 120))} | ${what} |`;
    room -= bytesOf([row]);
    if (room < 0) break;
    rows.push(row);
  }
  const rest =
    rows.length < changes.length
      ? ['', `And ${changes.length - rows.length} more. \`agent-board diff\` lists them all.`]
      : [];
  return [...head, ...rows, ...rest, ...graph].join('\n');
}
