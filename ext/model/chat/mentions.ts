/** Something after `#` or `@` that may name a file, a folder, a task or an agent. Only the project can tell. */
export interface Mention {
  sigil: '#' | '@';
  name: string;
  lines?: [from: number, to: number];
  /** As typed, with its sigil. */
  typed: string;
  /** If it matches nothing, that is a mistake to report. */
  looksLikePath: boolean;
}

const EXTENSIONS = new Set(
  `astro bash bat c cc cfg cjs clj conf cpp cs csproj css csv cts cxx dart env erl ex exs fs gif go gradle graphql h hpp hs
  htm html ini ipynb java jpeg jpg js json jsonc jsx kt kts less lua md mdx mjs mts pdf php png prisma proto ps1 py rb rs
  rst sass scala scss sh sln sql svelte svg swift tf toml ts tsv tsx txt vue xml yaml yml zig`.split(/\s+/),
);

const FENCED = /^[ \t]*(`{3,}(?=[^`\n]*$)|~{3,})[\s\S]*?(?:^[ \t]*\1|(?![\s\S]))/gm;
/** A sigil starts a word, which leaves out `ana@example.com`, `this.#count` and `page#anchor`. */
const MENTION = /(?<![^\s(,;])([#@])(?:"([^"\n]{1,500})"(\S*)|([^\s"'`,;<>{}#]+(?:#L\d[\dL-]*)?))/g;
const LINES = /(?::L?|#L)(\d+)(?:[-–]L?(\d+)|:\d+)?$/;

const withoutCode = (text: string): string => text.replace(FENCED, ' ').replace(/`[^`\n]*`/g, ' ');

/** Drops what ends the sentence, but keeps the brackets of `app/(shop)/[id]`. */
function withoutPunctuation(word: string): string {
  const count = (mark: string): number => word.split(mark).length;
  const isStray = (word.endsWith(')') && count(')') > count('(')) || /[.:!?。？、，]$/.test(word);
  return isStray ? withoutPunctuation(word.slice(0, -1)) : word;
}

export function findMentions(text: string): Mention[] {
  const distinct = new Map<string, RegExpMatchArray>();
  for (const match of withoutCode(text).matchAll(MENTION)) distinct.set(match[0], match);
  return [...distinct.values()].flatMap(([, sigil, quoted, afterQuote, bare]): Mention[] => {
    const written = bare ?? afterQuote ?? '';
    if (written.length > 500) return [];
    const word = withoutPunctuation(written);
    const range = LINES.exec(word);
    const name = (quoted ?? word.slice(0, range?.index)).replaceAll('\\', '/').replace(/^\.\//, '');
    // `@Component(` and `@app.get("/")` are calls, and `#!/bin/sh` and `#[derive]` are code too.
    if (quoted === undefined && /^(\d*$|!|\[[^/]*$)|\w\(/.test(name)) return [];
    const hasExtension = EXTENSIONS.has(/\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? '');
    // `@types/node` is a package, `#/login` a route and `#12/#13` two issues.
    const hasFolder = sigil === '#' ? /^[^/\d][^/]*\//.test(name) : name.endsWith('/');
    return [
      {
        sigil: sigil as Mention['sigil'],
        name,
        lines: range ? [Number(range[1]), Number(range[2] ?? range[1])] : undefined,
        typed: quoted === undefined ? `${sigil}${word}` : `${sigil}"${quoted}"${range?.[0] ?? ''}`,
        looksLikePath: quoted !== undefined || hasExtension || hasFolder,
      },
    ];
  });
}

/** How to write a name so that `findMentions` gives it back. */
export const mentionOf = (sigil: string, name: string): string =>
  findMentions(sigil + name)[0]?.name === name ? sigil + name : `${sigil}"${name}"`;

/** The mention that is being typed at the end of `before`. */
export function mentionAtEnd(before: string): { sigil: '#' | '@'; query: string; start: number } | undefined {
  const match = /(?<![^\s(,;])([#@])(?:"([^"\n]*)|([^\s"#:]*))$/.exec(withoutCode(before).slice(-300));
  if (!match || !before.endsWith(match[0])) return undefined;
  return { sigil: match[1] as '#' | '@', query: match[2] ?? match[3] ?? '', start: before.length - match[0].length };
}
