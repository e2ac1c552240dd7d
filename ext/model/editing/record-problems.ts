import { messageOf } from '../errors';
import { MCP_FILE } from '../layout';
import { lineNumber } from '../lines';
import { readMcpServers } from '../mcp-config';
import { SETTINGS_FILE } from '../settings';
import type { Problem } from '../task';
import { misspeltKey, quoteProblems } from '../task-read';
import { didYouMean, fold, likelyChoices, misspelling } from '../words';
import { nodeAt, textOf, type YamlNode } from '../yaml/nodes';
import { yamlOf } from './file-yaml';
import { keysOf } from './schema-walk';
import { type JsonSchema, jsonSchemaOf } from './schemas';

const MOST_KEYS = 20;

/** Keys that are one slip from a key that the file lacks. All others are the user's own. */
function misspeltKeys(kind: string, path: string, text: string, root: YamlNode | undefined): Problem[] {
  const problems: Problem[] = [];
  const visit = (node: YamlNode | undefined, schema: JsonSchema): void => {
    const known = keysOf(schema);
    if (known.length === 0) return;
    if (node?.kind === 'list') for (const item of node.style === 'alias' ? [] : node.items) visit(item, schema);
    if (node?.kind !== 'map') return;
    const present = new Set(node.entries.map(({ key }) => fold(key)));
    const missing = known.map(([name]) => name).filter((name) => !present.has(fold(name)));
    for (const { key, keyStart, value } of node.entries) {
      const inner = known.find(([name]) => fold(name) === fold(key))?.[1];
      const meant = inner || problems.length >= MOST_KEYS ? undefined : misspelling(key, missing);
      if (inner) visit(value, inner);
      if (meant) problems.push({ path, line: lineNumber(text, keyStart), ...misspeltKey(key, meant) });
    }
  };
  visit(root, jsonSchemaOf(kind));
  return problems;
}

/** Slips in YAML that can be read, whatever its reader makes of the values. */
export function typingProblems(kind: string, path: string, text: string): Problem[] {
  const yaml = yamlOf(path, text);
  return [...quoteProblems(path, text, yaml?.unquoted), ...misspeltKeys(kind, path, text, yaml?.root)];
}

/** The stages in `board.yaml` that name no agent there is. */
export function unknownAgents(text: string, exists: (ref: string) => boolean, ids: readonly string[]): Problem[] {
  const stages = nodeAt(yamlOf(SETTINGS_FILE, text)?.root, 'board', 'stages');
  return (stages?.kind === 'list' ? stages.items : []).flatMap((stage) => {
    const node = nodeAt(stage, 'agent');
    const ref = textOf(node);
    if (!node || ref === undefined || exists(ref)) return [];
    return {
      path: SETTINGS_FILE,
      line: lineNumber(text, node.start),
      severity: 'warning',
      code: 'unknown-agent',
      message: `There is no agent "${ref}".${didYouMean(ref, ids)}`,
      text: text.slice(node.start, node.end),
      instead: likelyChoices(ref, ids),
    };
  });
}

export function mcpProblems(text: string): Problem[] {
  const path = MCP_FILE;
  try {
    return readMcpServers(text).flatMap(({ name, problem }): Problem[] => {
      const key = JSON.stringify(name);
      const line = lineNumber(text, text.indexOf(key));
      return problem
        ? [{ path, line, severity: 'warning', code: 'invalid-server', message: `${key}: ${problem}`, text: key }]
        : [];
    });
  } catch (error) {
    const [, line = 1, message = messageOf(error)] = /^\S+, line (\d+): (.*)/.exec(messageOf(error)) ?? [];
    return [{ path, line: Number(line), severity: 'error', code: 'invalid-json', message: `Broken JSON: ${message}` }];
  }
}
