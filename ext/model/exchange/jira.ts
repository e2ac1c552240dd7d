import { kindOf } from '../vocabulary';
import { extraNamed } from './fields';
import type { Item } from './item';

const CODE = /\{(code|noformat)(?::[^}\n]{0,100})?\}/;

function lineToMarkdown(line: string): string {
  return line
    .replace(
      /^([*#]{1,6}) /,
      (_, marks: string) => `${'   '.repeat(marks.length - 1)}${marks.endsWith('#') ? '1.' : '-'} `,
    )
    .replace(/^h([1-6])\. /, (_, level: string) => `${'#'.repeat(Number(level))} `)
    .replace(/\{\{([^{}]{1,500})\}\}/g, '`$1`')
    .replace(/\[([^[\]|]{1,500})\|(https?:[^[\]|\s]{1,2000})(?:\|smart-\w+)?\]/g, '[$1]($2)');
}

/** The headings, lists, code and links of Jira's wiki markup. The rest reads well enough as it is. */
function toMarkdown(wiki: string): string {
  const parts = wiki.split(CODE).filter((_, index) => index % 2 === 0);
  return parts
    .map((part, index) =>
      index % 2 === 1
        ? `\n\`\`\`\n${part.replace(/^\r?\n|\r?\n$/g, '')}\n\`\`\`\n`
        : part.replace(/^.+$/gm, lineToMarkdown),
    )
    .join('');
}

/** Jira closes an issue that will not be done with the same status, and says so in its resolution. */
export function fromJira(item: Item): Item {
  const resolution = extraNamed(item, 'resolution');
  const isDropped =
    kindOf(String(resolution))?.meaning === 'cancelled' && kindOf(item.stage ?? '')?.meaning !== 'cancelled';
  return {
    ...item,
    ...(isDropped && { stage: 'cancelled', stageKind: undefined }),

    description: item.description && toMarkdown(item.description),
  };
}
