import { BACKEND_IDS } from './agents/conversation';
import { ReadError } from './errors';
import { lineEnd, lineNumber } from './lines';
import { findConflict } from './record';
import { DEFAULT_STAGE_IDS, type Stage, stageIdFor, stageNamed } from './stages';
import type { Problem } from './task';
import { kindOf, STAGE_KINDS } from './vocabulary';
import { fold } from './words';
import { itemText, type Mapping, nodeAt, textOf, textsOf, type YamlNode } from './yaml/nodes';
import { parseYaml } from './yaml/parse';

export const SETTINGS_FILE = 'board.yaml';
export const FORMAT_VERSION = 1;

export interface Settings {
  name: string | null;
  stages: Stage[];
  /** Who listed the stages: `board.yaml`, another tool's `config.yml`, or nobody. */
  stagesFrom: 'board' | 'config' | 'default';
  maxTasksPerStage: number | null;
  git: { branch: string; base: string | null; autoCommit: boolean };
  workspaces: string[];
  /** `paths` is `configPath` and `repoPaths`. */
  agents: { paths: string[]; maxRuns: number; verifyRetries: number; reviewRounds: number };
  /** As written. Null is `auto`. */
  backend: string | null;
  setup: string | null;
  verify: string | null;
  problems: Problem[];
}

export function defaultSettings(): Settings {
  return {
    name: null,
    stages: DEFAULT_STAGE_IDS.map((id) => stageNamed(id)),
    stagesFrom: 'default',
    maxTasksPerStage: null,
    git: { branch: 'task/{id}-{slug}', base: null, autoCommit: false },
    workspaces: [],
    agents: { paths: [], maxRuns: 4, verifyRetries: 2, reviewRounds: 2 },
    backend: null,
    setup: null,
    verify: null,
    problems: [],
  };
}

/** Throws a ReadError for text that must not be rewritten. */
export function parseSettings(text: string): Mapping {
  const conflict = findConflict(text);
  if (conflict !== undefined) throw new ReadError('conflict', 'A merge left conflict markers here.', conflict);
  return parseYaml(text).root;
}

type Warn = (node: YamlNode, message: string) => void;

/** 0 means no limit. */
function readLimit(node: YamlNode | undefined, warn: Warn): number | null {
  const text = textOf(node);
  if (!node || text === undefined) return null;
  if (!/^\d+(\.0+)?$/.test(text)) warn(node, `A limit must be a whole number, not "${text}".`);
  return Math.max(0, Number.parseInt(text, 10)) || null;
}

function readFlag(node: YamlNode | undefined, warn: Warn): boolean {
  const word = textOf(node);
  if (node && word && !/^(true|yes|on|1|false|no|off|0)$/i.test(word))
    warn(node, `Expected true or false, not "${word}".`);
  return /^(true|yes|on|1)$/i.test(word ?? '');
}

function readStages(node: YamlNode | undefined, warn: Warn): Stage[] {
  const stages: Stage[] = [];
  if (node?.kind === 'map') warn(node, 'Stages must be a list, such as [todo, done].');
  const items =
    node?.kind === 'list'
      ? node.items.map((item) => ({ item, id: itemText(item) }))
      : textsOf(node).map((id) => ({ item: node as YamlNode, id }));
  for (const { item, id } of items) {
    if (id === undefined || stages.some((stage) => fold(stage.id) === fold(id))) {
      warn(item, id === undefined ? 'This stage needs an id.' : `The stage "${id}" is listed twice.`);
      continue;
    }
    const stage = stageNamed(id);
    stage.name = textOf(nodeAt(item, 'name')) ?? stage.name;
    const written = textOf(nodeAt(item, 'kind'));
    const kind = STAGE_KINDS.find((known) => known === fold(written ?? '')) ?? kindOf(written ?? '')?.meaning;
    if (written && !kind) warn(item, `"${written}" is not a kind of stage. Use ${STAGE_KINDS.join(', ')}.`);
    stage.kind = kind ?? (kindOf(id) ?? kindOf(stage.name))?.meaning ?? (stages.length === 0 ? 'backlog' : 'active');
    stage.limit = readLimit(nodeAt(item, 'limit'), warn);
    stage.agent = textOf(nodeAt(item, 'agent'));
    stage.approval = readFlag(nodeAt(item, 'approval'), warn) || undefined;
    stages.push(stage);
  }
  return stages;
}

/** Backlog.md and kanban-md list their columns in a `config.yml`. A broken one is that tool's concern. */
export function withOtherToolConfig(settings: Settings, text: string): Settings {
  try {
    const root = parseSettings(text);
    const name = textOf(nodeAt(root, 'projectName')) ?? textOf(nodeAt(root, 'board', 'name')) ?? null;
    const stages = readStages(nodeAt(root, 'statuses'), () => {}).map((stage, _, all) => {
      const id = stageIdFor(stage.id);
      return {
        ...stage,
        spelling: stage.id,
        id: all.filter((other) => stageIdFor(other.id) === id).length > 1 ? stage.id : id,
      };
    });
    return stages.length > 0 ? { ...settings, name, stages, stagesFrom: 'config' } : { ...settings, name };
  } catch (error) {
    if (error instanceof ReadError) return settings;
    throw error;
  }
}

export function withSettingsError(settings: Settings, text: string, { code, message, offset }: ReadError): Settings {
  return {
    ...settings,
    problems: [{ path: SETTINGS_FILE, line: lineNumber(text, offset), severity: 'error', code, message }],
  };
}

/** Lays `board.yaml` over `fallback`. A wrong value is reported and the rest still applies. */
export function readSettings(text: string, fallback: Settings = defaultSettings()): Settings {
  let root: Mapping;
  try {
    root = parseSettings(text);
  } catch (error) {
    if (error instanceof ReadError) return withSettingsError(fallback, text, error);
    throw error;
  }
  const problems: Problem[] = [];
  const warn: Warn = (node, message) => {
    problems.push({
      path: SETTINGS_FILE,
      line: lineNumber(text, node.start),
      severity: 'warning',
      code: 'invalid-setting',
      text: text.slice(node.start, Math.min(node.end, lineEnd(text, node.start))),
      message,
    });
  };
  const count = (key: 'maxRuns' | 'verifyRetries' | 'reviewRounds', least: number, most: number): number => {
    const node = nodeAt(root, 'agents', key);
    const number = Number(textOf(node) ?? fallback.agents[key]);
    if (Number.isInteger(number) && number >= least && number <= most) return number;
    if (node) warn(node, `"${key}" must be a whole number from ${least} to ${most}.`);
    return fallback.agents[key];
  };
  /** A list of commands runs one after the other. */
  const command = (key: string): string | null => {
    const node = nodeAt(root, key);
    if (node?.kind === 'map') warn(node, `"${key}" must be a command.`);
    return (node?.kind === 'list' ? textsOf(node).join(' && ') : textOf(node)) || null;
  };
  const backend = nodeAt(root, 'backends', 'default') ?? nodeAt(root, 'backends');
  const backendName = textOf(backend);
  if (backend && backendName && !['auto', ...BACKEND_IDS].some((id) => fold(id) === fold(backendName)))
    warn(backend, `"${backendName}" is not a backend. Use auto, ${BACKEND_IDS.join(', ')}.`);

  const version = nodeAt(root, 'version');
  if (version && Number(textOf(version)) > FORMAT_VERSION) {
    warn(version, `This board is in format ${textOf(version)}, which is newer than this release. Update Agent Board.`);
  }
  const misplaced = nodeAt(root, 'stages');
  if (misplaced) warn(misplaced, '"stages" belongs under "board:", and has no effect here.');

  const stages = readStages(nodeAt(root, 'board', 'stages'), warn);
  return {
    ...fallback,
    ...(stages.length > 0 && { stages, stagesFrom: 'board' }),
    name: textOf(nodeAt(root, 'board', 'name')) ?? fallback.name,
    maxTasksPerStage: readLimit(nodeAt(root, 'board', 'maxTasksPerStage'), warn),
    git: {
      branch: textOf(nodeAt(root, 'git', 'branch')) ?? fallback.git.branch,
      base: textOf(nodeAt(root, 'git', 'base')) ?? null,
      autoCommit: readFlag(nodeAt(root, 'git', 'autoCommit'), warn),
    },
    workspaces: textsOf(nodeAt(root, 'workspaces')),
    agents: {
      paths: ['configPath', 'repoPaths'].flatMap((key) => textsOf(nodeAt(root, 'agents', key))),
      maxRuns: count('maxRuns', 1, 32),
      verifyRetries: count('verifyRetries', 0, 10),
      reviewRounds: count('reviewRounds', 0, 10),
    },
    backend: backendName ?? null,
    setup: command('setup'),
    verify: command('verify'),
    problems,
  };
}
