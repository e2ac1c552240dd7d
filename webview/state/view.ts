import type { PlanDiff } from '../../ext/commands/git/diff';
import type { ProposalRequest } from '../../ext/commands/planning/auto-plan';
import type { ActivityState, GitState, Screen } from '../../ext/hosts/session/protocol';
import type { Proposal } from '../../ext/model/planning/proposal';
import { loadState, saveState } from '../host';
import { changed } from './signal';

export const GROUPINGS = ['none', 'assignee', 'label', 'priority', 'parent'] as const;
export type Grouping = (typeof GROUPINGS)[number];

export type SortField = 'id' | 'title' | 'stage' | 'priority' | 'points' | 'assignees' | 'labels' | 'due';

export interface Draft {
  /** The body when typing began. */
  base: string;
  text: string;
}

/** What survives a reload. */
interface Remembered {
  screen: Screen;
  /** The id of the plan, sprint or agent that the screen shows. */
  screenItem: string | undefined;
  showsChat: boolean;
  chat: { thread?: string; draft?: string };
  filter: string;
  grouping: Grouping;
  isList: boolean;
  showsHistory: boolean;
  sort: { field: SortField; descending: boolean };
  /** Keys of lanes and of stages in them. */
  collapsed: readonly string[];
  /** The task in the detail pane. */
  open: { path: string; id: string } | undefined;
  /** Typing not yet saved, by board folder and task id. */
  drafts: Readonly<Record<string, Draft | undefined>>;
  /** A requirement being typed, or a proposal being edited. */
  unaccepted: { request?: ProposalRequest; proposal?: Proposal };
}

export type Dialog =
  | { kind: 'help' | 'git' }
  | { kind: 'stage'; id?: string }
  | { kind: 'patch'; title: string; patch: string }
  | { kind: 'own'; title: string; content(): unknown };

export interface Toast {
  text: string;
  isError?: boolean;
  action?: { label: string; run(): void };
}

interface Passing {
  isNarrow: boolean;
  isDragging: boolean;
  /** The card that the keyboard is on. A card with two labels is in two lanes. */
  cursor: { path: string; lane?: string } | undefined;
  selected: ReadonlySet<string>;
  /** Quick add is open, for this stage or the first. */
  adding: { stage?: string } | undefined;
  dialog: Dialog | undefined;
  toast: Toast | undefined;
  announcement: string;
  /** What the host's full-text search found for these words. */
  found: { text: string; paths: ReadonlySet<string> } | undefined;
  history: { undo?: string; redo?: string };
  connectionLost: string | undefined;
  git: GitState | undefined;
  activity: ActivityState;
  /** Goes up when a plan, sprint, agent, memory, template or `mcp.json` changes. */
  recordsVersion: number;
  /** What git is doing for us now. */
  busy: string | undefined;
  review: { base?: string; plan?: PlanDiff; branches?: string[]; error?: string } | undefined;
}

const remembered: Remembered = {
  screen: 'board',
  screenItem: undefined,
  showsChat: false,
  chat: {},
  filter: '',
  grouping: 'none',
  isList: false,
  showsHistory: false,
  sort: { field: 'stage', descending: false },
  collapsed: [],
  open: undefined,
  drafts: {},
  unaccepted: {},
};

const narrowQuery = matchMedia('(max-width: 560px)');
narrowQuery.addEventListener('change', () => setView({ isNarrow: narrowQuery.matches }));

export const view: Readonly<Remembered & Passing> = {
  ...remembered,
  ...loadState<Remembered>(),
  isNarrow: narrowQuery.matches,
  isDragging: false,
  cursor: undefined,
  selected: new Set(),
  adding: undefined,
  dialog: undefined,
  toast: undefined,
  announcement: '',
  found: undefined,
  history: {},
  connectionLost: undefined,
  git: undefined,
  activity: { runs: [], claims: [], questions: [] },
  recordsVersion: 0,
  busy: undefined,
  review: undefined,
};

export function setView(update: Partial<Remembered & Passing>): void {
  Object.assign(view, update);
  if (Object.keys(update).some((key) => key in remembered)) {
    saveState(Object.fromEntries(Object.entries(view).filter(([key]) => key in remembered)));
  }
  changed();
}

export function toggleCollapsed(key: string): void {
  const { collapsed } = view;
  setView({ collapsed: collapsed.includes(key) ? collapsed.filter((other) => other !== key) : [...collapsed, key] });
}
