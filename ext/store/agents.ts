import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { type Agent, emptyAgent } from '../model/agents/agent';
import { readAgent } from '../model/agents/agent-read';
import { BUILT_IN_AGENTS } from '../model/agents/built-in';
import { readPersonas } from '../model/agents/personas';
import { BoardError } from '../model/errors';
import { LIMITS } from '../model/limits';
import { didYouMean, fold } from '../model/words';
import { Approvals } from './approvals';
import { decode } from './files';
import { isFolder, isInside, realPath, toPosix } from './location';
import type { MarkdownStateManager } from './markdown-state-manager';
import { readRecords } from './records';
import { expandHome } from './workspaces';

const MOST_FILES = 500;

/** A file, or the files directly in a folder. No link may lead out of `within`. */
function agentsAt(
  place: string,
  within: string,
  source: Agent['source'],
  pathOf: (file: string) => string,
  ending = /\.(md|json)$/i,
): Agent[] {
  const files = isFolder(place)
    ? readdirSync(place)
        .sort()
        .slice(0, MOST_FILES)
        .map((name) => join(place, name))
    : [place];
  return files.flatMap((file) => {
    const real = realPath(file);
    if (!ending.test(file) || !ending.test(real) || /[\\/]readme\.md$/i.test(file) || !isInside(within, real))
      return [];
    const stats = statSync(real, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > LIMITS.fileBytes) return [];
    const path = pathOf(file);
    const { text, error } = decode(readFileSync(real));
    if (error)
      return {
        ...emptyAgent(path, source),
        problems: [{ path, line: 1, severity: 'error' as const, code: error.code, message: error.message }],
      };
    return /\.json$/i.test(file) ? readPersonas(path, text, source) : readAgent(path, text, source);
  });
}

/** The places that `board.yaml` names for more agents. One outside the repository needs approval. */
function namedPlaces({
  location,
  settings,
}: MarkdownStateManager): { value: string; folder: string; isAllowed: boolean }[] {
  const approved = new Approvals(location, 'places').list();
  return settings.read().agents.paths.map((value) => {
    const folder = resolve(location.projectRoot, expandHome(value));
    const isOwn = isInside(location.projectRoot, folder) && isInside(location.projectRoot, realPath(folder));
    return { value, folder, isAllowed: isOwn || approved.includes(value) };
  });
}

export const waitingAgentPaths = (store: MarkdownStateManager): string[] =>
  namedPlaces(store).flatMap(({ value, isAllowed }) => (isAllowed ? [] : value));

/** Read each time, so that a file's change applies at once. Of two with one id, the board's own wins and a built-in loses. */
export function readAgents(store: MarkdownStateManager): Agent[] {
  const { location } = store;
  const root = location.projectRoot;
  const shown = (file: string): string => (isInside(root, file) ? toPosix(relative(root, file)) : file);
  const inRepository = (folder: string): Agent[] => [
    ...agentsAt(join(folder, '.claude/agents'), folder, 'claude', shown),
    ...agentsAt(join(folder, '.github/agents'), folder, 'github', shown),
  ];
  const named = namedPlaces(store).flatMap(({ folder, isAllowed }) => {
    if (!isAllowed) return [];
    const real = realPath(folder);
    const places = [real, join(real, 'agents'), join(real, '.tasks/agents')];
    return [...inRepository(real), ...places.flatMap((place) => agentsAt(place, real, 'other', shown))];
  });
  const own = [
    ...agentsAt(
      location.absolute('agents'),
      root,
      'board',
      (file) => toPosix(relative(location.folder, file)),
      /\.json$/i,
    ),
    ...readRecords(location, 'agents').map(({ path, text, problem }) =>
      problem ? { ...emptyAgent(path, 'board'), problems: [problem] } : readAgent(path, text),
    ),
  ];
  const byId = new Map<string, Agent>();
  for (const agent of [...BUILT_IN_AGENTS, ...named, ...inRepository(root), ...own]) {
    // A file with no prompt only changes what it names, such as a built-in agent's backend.
    const under = agent.prompt ? undefined : byId.get(agent.id);
    byId.set(
      agent.id,
      under
        ? {
            ...agent,
            prompt: under.prompt,
            description: agent.description || under.description,
            tools: agent.tools ?? under.tools,
          }
        : agent,
    );
  }
  return [...byId.values()];
}

/** By id or name, with or without its `@`. */
export function findAgent(agents: readonly Agent[], ref: string): Agent | undefined {
  const wanted = fold(ref.replace(/^@/, ''));
  return agents.find(({ id }) => fold(id) === wanted) ?? agents.find(({ name }) => fold(name) === wanted);
}

/** An agent that can run. */
export function requireAgent(store: MarkdownStateManager, ref: string): Agent {
  const agents = readAgents(store);
  const agent = findAgent(agents, ref);
  if (!agent) {
    const ids = agents.map(({ id }) => id);
    const waiting = waitingAgentPaths(store);
    const advice = waiting.length > 0 ? ` Agents in ${waiting.join(', ')} wait for "agent-board trust".` : '';
    throw new BoardError(
      'not-found',
      `There is no agent "${ref}".${didYouMean(ref, ids)} The agents are ${ids.join(', ')}.${advice}`,
    );
  }
  const error = agent.problems.find(({ severity }) => severity === 'error');
  if (error) throw new BoardError('unreadable', `${error.path}:${error.line}: ${error.message}`);
  return agent;
}
