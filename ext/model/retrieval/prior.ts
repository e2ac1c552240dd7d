const BRANCH = /^[ \t]*(\} ?)?(else )?(if|elif|for|while|switch|try)\b/gm;
const IMPORT = /^[ \t]*(import\b|from \S+ import|# ?include|use )|\brequire\(/gm;
const ASIDE = /(^|\/)(examples?|samples?|demos?|docs?|bench(marks?)?|playground|website)\//;

/**
 * How likely a file is to be the answer before the request is known, on the scale of the ranking's weights.
 * Changes go where the logic is. A file that is mostly types, or imports of others, has the words and little to change.
 */
export function priorOf(path: string, text: string, wordCount: number): number {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return (
    0.3 * Math.log1p(wordCount) +
    0.3 * Math.log1p(count(BRANCH)) -
    0.25 * Math.log1p(count(IMPORT)) -
    0.5 * Math.log(path.split('/').length) -
    0.4 * Number(ASIDE.test(path))
  );
}
