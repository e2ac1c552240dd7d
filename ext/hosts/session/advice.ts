/** A step that a message names in a terminal's words, as a screen offers it. */
export interface Advice {
  /** As the message has it. */
  words: string;
  label: string;
  /** The command of VS Code that takes the step. */
  command: string;
  /** A task's id, or a setting's name. */
  argument?: string;
}

const subcommand = (words: string): string => `"agent-board ${words}"|(?<=: )agent-board ${words}$`;
const ID = '([^\\s"]+)';

/** `$1` in a label is the argument. */
const STEPS: [pattern: string, label: string, command: string][] = [
  [subcommand('init'), 'Create Board', 'agentBoard.init'],
  [subcommand('commit'), 'Commit Board', 'agentBoard.commit'],
  [subcommand('resolve'), 'Resolve Conflicts', 'agentBoard.resolve'],
  [subcommand(`start ${ID}`), 'Start $1', 'agentBoard.start'],
  [subcommand(`run ${ID}`), 'Run $1', 'agentBoard.run'],
  [subcommand(`stop ${ID}`), 'Stop $1', 'agentBoard.stop'],
  [subcommand('trust'), 'Approvals', 'agentBoard.agents'],
  [subcommand('(?:backends|doctor)'), 'Check Set-Up', 'agentBoard.doctor'],
  [subcommand('sprint (?:create|list|start|complete)'), 'Show Sprints', 'agentBoard.showSprints'],
  [subcommand('plan (?:create|list)'), 'Show Plans', 'agentBoard.showPlans'],
  [subcommand('thread list'), 'Open Chat', 'agentBoard.chat.open'],
  ['"check --fix"', 'Fix Quotes', 'agentBoard.fixQuotes'],
  ['"Agent Board: Set API Key"', 'Set API Key', 'agentBoard.setApiKey'],
  ['(?<=the setting )(agentBoard(?:\\.\\w+)+)', '$1', 'workbench.action.openSettings'],
  ['"git init"', 'Initialize Repository', 'git.init'],
  ['(?<=until you )trust this workspace', 'trust this workspace', 'workbench.trust.manage'],
  ['^Open a folder(?= to see its board)', 'Open a folder', 'vscode.openFolder'],
];

const ANY_STEP = new RegExp(STEPS.map(([pattern]) => pattern).join('|'), 'gm');

/** One of our own messages, cut at each step that it advises. */
export function splitAdvice(message: string): (string | Advice)[] {
  const parts: (string | Advice)[] = [];
  let end = 0;
  for (const { 0: words, index } of message.matchAll(ANY_STEP)) {
    for (const [pattern, label, command] of STEPS) {
      const match = Object.assign(new RegExp(pattern, 'my'), { lastIndex: index }).exec(message);
      if (!match) continue;
      const argument = match[1] ?? match[2];
      parts.push(message.slice(end, index), {
        words,
        label: label.replace('$1', () => `${argument}`),
        command,
        argument,
      });
      end = index + words.length;
      break;
    }
  }
  return [...parts, message.slice(end)];
}

export const adviceIn = (message: string): Advice[] => splitAdvice(message).filter((part) => typeof part !== 'string');

/** For where the buttons stand apart from the text. */
export const inEditorWords = (message: string): string =>
  splitAdvice(message)
    .map((part) => (typeof part === 'string' ? part : part.label === part.words ? part.words : `"${part.label}"`))
    .join('');
