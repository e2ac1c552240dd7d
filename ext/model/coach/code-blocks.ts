import { languageNamed, languageOfPath } from './languages';

export interface CodeBlock {
  /** The first word after the fence, in lower case. */
  tag: string;
  language: string | undefined;
  code: string;
  isClosed: boolean;
}

/** An answer's fenced blocks, and the text around them. */
export function readAnswer(text: string): { blocks: CodeBlock[]; prose: string } {
  const blocks: CodeBlock[] = [];
  let prose = '';
  let open: { fence: string; indent: number; block: CodeBlock } | undefined;
  for (const line of text.split(/\r?\n/)) {
    const [, indent = '', fence, info = ''] = /^(\s*)(`{3,}|~{3,})([^`]*)$/.exec(line) ?? [];
    if (open && fence?.startsWith(open.fence) && info.trim() === '') {
      open.block.isClosed = true;
      open = undefined;
    } else if (open) open.block.code += `${line.slice(0, open.indent).trimStart()}${line.slice(open.indent)}\n`;
    else if (fence) {
      const tag = (/[\w#+./-]+/.exec(info)?.[0] ?? '').toLowerCase();
      const block = { tag, language: languageNamed(tag) ?? languageOfPath(tag), code: '', isClosed: false };
      blocks.push(block);
      open = { fence, indent: indent.length, block };
      prose += `${info}\n`;
    } else prose += `${line}\n`;
  }
  return { blocks, prose };
}

/** Several times the 150 lines that an answer should have. Code past this is counted and not read. */
export const MOST_READ = 20_000;

export const isScript = (language: string | undefined): boolean =>
  language === 'TypeScript' || language === 'JavaScript';

const HASH_COMMENTS = /^(Python|Ruby|Shell|Perl|R|Julia|Elixir|PowerShell|Terraform|Nim|Nix|GDScript|GraphQL)$/;
const STRING = /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|`[^`]*`/;
const QUOTED = /'(?:\\.|[^'\\\n])*'/;
/** Rust's lifetimes open a quote and never close it. */
const CHARACTER = /'(?:\\.[^'\n]{0,8}|[^'\\\n])'/;

/** The code with its strings emptied and its comments taken out, and those comments. */
export function withoutText({ code, language }: CodeBlock): { bare: string; comments: string[] } {
  const comment = HASH_COMMENTS.test(language ?? '')
    ? /#.*/
    : /^(SQL|Lua|Haskell|Elm)$/.test(language ?? '')
      ? /--.*/
      : /(?<!:)\/\/.*|\/\*[\s\S]*?\*\/|<!--[\s\S]*?-->|^[ \t]*# .*/;
  const text = `${STRING.source}|${(language === 'Rust' ? CHARACTER : QUOTED).source}|(${comment.source})`;
  const comments: string[] = [];
  const bare = code.slice(0, MOST_READ).replace(new RegExp(text, 'gm'), (found, remark) => {
    if (remark || found.startsWith('"""')) comments.push(found);
    return remark ? '' : '""';
  });
  return { bare, comments };
}
