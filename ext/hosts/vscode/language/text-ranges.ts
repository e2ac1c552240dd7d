import * as vscode from 'vscode';
import { nextLineStart } from '../../../model/lines';
import type { Range } from '../../../model/yaml/nodes';

/** For a file that may not be open. The ranges come in the order of the text. An editor does not count a BOM. */
export function rangesInText(text: string, ranges: readonly Range[]): vscode.Range[] {
  let [line, start, next] = [0, text.startsWith('\ufeff') ? 1 : 0, nextLineStart(text, 0)];
  const positionOf = (offset: number): vscode.Position => {
    while (next <= offset && next > start && /[\r\n]/.test(text[next - 1] as string))
      [line, start, next] = [line + 1, next, nextLineStart(text, next)];
    return new vscode.Position(line, Math.max(0, offset - start));
  };
  return ranges.map((range) => new vscode.Range(positionOf(range.start), positionOf(range.end)));
}
