import { ReadError } from '../errors';
import { lineNumber } from '../lines';
import { readRecord } from '../record';
import type { Problem } from '../task';
import { didYouMean, fold } from '../words';
import { type Mapping, nodeAt, textOf, textsOf, type YamlNode } from '../yaml/nodes';
import { type Agent, backendNamed, emptyAgent, isBackend, unknownBackend } from './agent';
import { TOOL_GROUPS, TOOL_NAMES, toolsNamed } from './tool-names';

/** Never throws. An agent with an error is listed, and refuses to run. */
export function readAgent(path: string, text: string, source: Agent['source'] = 'board'): Agent {
  const agent = emptyAgent(path, source);
  const report = (severity: Problem['severity'], code: string, offset: number, message: string): void =>
    void agent.problems.push({ path, line: lineNumber(text, offset), severity, code, message });
  let root: Mapping | undefined;
  try {
    const { frontmatter, bodyStart } = readRecord(text);
    root = frontmatter?.root;
    agent.prompt = text.slice(bodyStart).replaceAll('\r\n', '\n').trim();
  } catch (error) {
    if (!(error instanceof ReadError)) throw error;
    report('error', error.code, error.offset, error.message);
  }
  const field = (key: string): YamlNode | undefined => nodeAt(root, key);
  agent.name = textOf(field('name')) ?? agent.name;
  agent.description = textOf(field('description')) ?? '';
  const [model] = textsOf(field('model'));
  agent.model = model === undefined || fold(model) === 'inherit' ? null : model;

  const backend = textOf(field('backend'));
  agent.backend = backendNamed(backend ?? '') ?? null;
  // An error, since running on another backend would send code where the author did not mean it to go.
  if (backend && !isBackend(backend))
    report('error', 'unknown-backend', field('backend')?.start ?? 0, unknownBackend(backend));

  const tools = field('tools');
  if (tools?.kind === 'map')
    agent.tools = tools.entries.flatMap(({ key, value }) => (/^true$/i.test(textOf(value) ?? '') ? key : []));
  else if (tools?.kind === 'list' || textOf(tools)) agent.tools = textsOf(tools);
  // Other programs' files name many tools that only they have.
  for (const word of source === 'board' ? (agent.tools ?? []) : []) {
    const hint = didYouMean(word, [...TOOL_NAMES, ...Object.keys(TOOL_GROUPS)]);
    if (!toolsNamed(word)) report('warning', 'unknown-tool', tools?.start ?? 0, `There is no tool "${word}".${hint}`);
  }
  return agent;
}
