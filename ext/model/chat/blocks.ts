/**
 * Cuts Markdown where a new top-level block surely starts, so that a streaming answer parses only its last part again.
 * The parts join to the text.
 */
export function splitBlocks(text: string): string[] {
  const blocks = [''];
  let fence: string | undefined;
  let followsBlank = false;
  for (const line of text.split(/(?<=\n)/)) {
    if (!fence && followsBlank && /^(?![-*+] |\d+[.)] )\S/.test(line)) blocks.push('');
    blocks[blocks.length - 1] += line;
    const trimmed = line.trim();
    if (!fence) fence = /^(`{3,}(?=[^`]*$)|~{3,})/.exec(trimmed)?.[1];
    else if (trimmed.startsWith(fence) && /^(`+|~+)$/.test(trimmed)) fence = undefined;
    followsBlank = trimmed === '';
  }
  return blocks;
}
