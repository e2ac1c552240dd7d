// The yardstick: BM25 over 60-line chunks of non-test source, with camelCase split and the path's words added.
const K1 = 1.2;
const B = 0.75;

const wordsOf = (text: string) =>
  text
    .replace(/([a-z0-9])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? [];

export function baselineChunks(path: string, text: string) {
  const lines = text.split('\n');
  return Array.from({ length: Math.ceil(lines.length / 60) }, (_, chunk) => {
    const words = wordsOf(`${path}\n${lines.slice(chunk * 60, chunk * 60 + 60).join('\n')}`);
    const counts = new Map<string, number>();
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    return { path, length: words.length, counts };
  });
}

/** The paths of the four best chunks. */
export function baselineSearch(request: string, chunks: ReturnType<typeof baselineChunks>) {
  const average = chunks.reduce((sum, { length }) => sum + length, 0) / chunks.length;
  const scores = new Map<(typeof chunks)[number], number>();
  for (const word of new Set(wordsOf(request))) {
    const holders = chunks.filter(({ counts }) => counts.has(word));
    const rarity = Math.log(1 + (chunks.length - holders.length + 0.5) / (holders.length + 0.5));
    for (const chunk of holders) {
      const count = chunk.counts.get(word);
      const score = (rarity * count * (K1 + 1)) / (count + K1 * (1 - B + (B * chunk.length) / average));
      scores.set(chunk, (scores.get(chunk) ?? 0) + score);
    }
  }
  return [...scores]
    .sort((a, b) => b[1] - a[1])
    .slice(0, 4)
    .map(([{ path }]) => path);
}
