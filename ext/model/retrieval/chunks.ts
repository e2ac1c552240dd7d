const MOST_LINES = 60;
const FEWEST_LINES = 25;

const KEYWORD =
  /^\s*(?:(?:export|default|declare|pub(?:\([^)]*\))?|public|private|protected|internal|static|final|abstract|sealed|partial|open|override|async|unsafe|typedef|data|suspend)\s+)*(?:function\*?|class|interface|enum|struct|trait|type|object|record|module|impl|defp?|fn|fun|func(?:\s*\([^)]*\))?|sub|#\s*define)\s+([\w$]+)/;
const VARIABLE = /^(?:(?:export\s+)?(?:const|let|var)\s+([\w$]+)|\s+const\s+([\w$]+)\s*=\s*(?:async|use[CM]|\(.*=>))/;
/** A function or method with no keyword before it, as in C, Java and classes of JavaScript. */
const SIGNATURE =
  /^(?:(?=\w)|\s{1,4}(?=\w.*\{\s*$)|\s+(?=(?:public|private|protected|internal)\s))(?:[\w:<>[\],*&?]+\s+){0,5}?[*&]*(?:\w+::)?(?!(?:if|for|while|switch|catch|return|import)\b)(\w+)\s*\([^;]*$/;
const LEADS_IN = /^\s*(\/\/|\/?\*|#|@|\[\w)/;

/** The name that a line declares, in any of the usual languages. */
export function declaredIn(line: string): string | undefined {
  if (line.length > 200) return undefined;
  const match = KEYWORD.exec(line) ?? VARIABLE.exec(line) ?? (line.includes('(') ? SIGNATURE.exec(line) : null);
  return match?.[1] ?? match?.[2];
}

/** Where each chunk ends. A cut goes before the outermost declaration in reach and its comment, or at a blank line. */
export function chunkEnds(lines: readonly string[], declared: readonly (string | undefined)[]): number[] {
  const ends: number[] = [];
  for (let start = 0; lines.length - start > MOST_LINES; ends.push(start)) {
    let cut = start + MOST_LINES;
    let lowest = Infinity;
    for (let at = cut; at >= start + FEWEST_LINES; at--) {
      const indent = (lines[at] as string).search(/\S/);
      const cost = declared[at] ? indent : indent >= 0 && lines[at - 1]?.trim() === '' ? 100 + indent : Infinity;
      if (cost < lowest) [cut, lowest] = [at, cost];
    }
    while (lowest < 100 && cut > start + FEWEST_LINES && LEADS_IN.test(lines[cut - 1] as string)) cut--;
    start = cut;
  }
  return [...ends, lines.length];
}
