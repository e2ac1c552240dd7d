const CODE = /\{(code|noformat)(?::[^}\n]{0,100})?\}/;

/** Code spans are matched first, so that nothing in them counts as markup. */
const INLINE =
  /\{\{(.{1,500}?)\}\}(?!\})|\[([^[\]|]{1,500})\|(https?:[^[\]|\s]{1,2000})(?:\|smart-\w+)?\]|(?<![\w*])\*(?=[^\s*])([^*]{1,500})(?<=\S)\*(?![\w*])/g;

const inline = (text: string): string =>
  text.replace(INLINE, (_, code?: string, label?: string, url?: string, bold = '') =>
    code ? `\`${code}\`` : url ? `[${label}](${url})` : `**${inline(bold)}**`,
  );

function lineToMarkdown(line: string): string {
  const [start = '', marks, level] = /^(?: ?([*#]{1,6})|h([1-6])\.) /.exec(line) ?? [];
  const text = inline(line.slice(start.length));
  if (marks) return `${'   '.repeat(marks.length - 1)}${marks.endsWith('#') ? '1.' : '-'} ${text}`;
  if (level) return `${'#'.repeat(Number(level))} ${text}`;
  if (!/^\|\|.+\|\|\s*$/.test(text)) return text;
  return `\n${text.replaceAll('||', '|')}\n|${'---|'.repeat(text.split('||').length - 2)}`;
}

/** The headings, lists, tables, bold text, code and links of Jira's wiki markup. The rest reads well enough as it is. */
export function wikiToMarkdown(wiki: string): string {
  const parts = wiki.split(CODE).filter((_, index) => index % 2 === 0);
  return parts
    .map((part, index) =>
      index % 2 === 1
        ? `\n\`\`\`\n${part.replace(/^\r?\n|\r?\n$/g, '')}\n\`\`\`\n`
        : part.replace(/^.+$/gm, lineToMarkdown),
    )
    .join('');
}
