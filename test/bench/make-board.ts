import { execFileSync } from 'node:child_process';
import { cleanEnv, scratchFolder, writeFiles } from '../support/scratch';

const STAGES = { todo: 'To Do', 'in-progress': 'In Progress', review: 'Review', done: 'Done' };
const SYLLABLES = 'ba con de fi gra hu jo ker li mo nu pra que ro sta ti ver wo xi zen'.split(' ');
const COMMON = 'the a to of and when user login cache export invoice retry token search upload error page queue'.split(
  ' ',
);

/** Seeded tasks whose sizes follow public boards: a median near 2.8 KB, and one in twenty near 17 KB. */
function makeTasks(count: number, seed: number) {
  let state = seed;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const below = (limit: number) => Math.floor(random() * limit);
  const pick = (items) => items[below(items.length)];
  const rare = Array.from({ length: 5000 }, () => pick(SYLLABLES) + pick(SYLLABLES) + pick(SYLLABLES));
  const words = (length: number) =>
    Array.from({ length }, () => (random() < 0.6 ? pick(COMMON) : rare[below(1 + below(rare.length))])).join(' ');

  return Array.from({ length: count }, (_, index) => ({
    number: index + 1,
    title: `${pick(['Add', 'Fix', 'Remove', 'Document', 'Speed up'])} ${words(4)}`,
    stage: pick(['todo', 'todo', 'todo', 'in-progress', 'review', 'done', 'done', 'done']),
    priority: pick(['high', 'medium', 'low']),
    points: pick([1, 2, 3, 5, 8]),
    assignee: pick(['ana', 'bo', 'chen', 'dee']),
    label: pick(['api', 'auth', 'docs', 'ui']),
    needs: index > 0 && random() < 0.3 ? `TASK-${1 + below(index)}` : '',
    description: Array.from({ length: random() < 0.05 ? 40 : 2 + below(8) }, () => `${words(70)}.`).join('\n\n'),
    criteria: Array.from({ length: 1 + below(4) }, () => words(8)),
  }));
}

const ourFile = (task) => [
  `.tasks/TASK-${task.number}.md`,
  [
    `---\nid: TASK-${task.number}\ntitle: ${task.title}`,
    `stage: ${task.stage}\nrank: e${String(task.number).padStart(5, '0')}`,
    `priority: ${task.priority}`,
    `points: ${task.points}`,
    `assignees: [${task.assignee}]`,
    `labels: [${task.label}]`,
    `dependsOn: [${task.needs}]`,
    'sprint:',
    'created: 2026-11-02\n---',
    task.description,
    '## Acceptance criteria',
    task.criteria.map((text) => `- [ ] ${text}\n`).join(''),
  ].join('\n\n'),
];

const backlogFile = (task) => [
  `backlog/tasks/task-${task.number} - ${task.title.replaceAll(' ', '-')}.md`,
  [
    `---\nid: TASK-${task.number}\ntitle: ${task.title}\nstatus: ${STAGES[task.stage]}`,
    `assignee:\n  - '@${task.assignee}'\ncreated_date: '2026-11-02 09:00'\nlabels:\n  - ${task.label}`,
    `dependencies: [${task.needs}]\npriority: ${task.priority}\nordinal: ${task.number * 1000}\n---\n`,
    `## Description\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\n${task.description}\n<!-- SECTION:DESCRIPTION:END -->\n`,
    '## Acceptance Criteria\n<!-- AC:BEGIN -->',
    ...task.criteria.map((text, index) => `- [ ] #${index + 1} ${text}`),
    '<!-- AC:END -->\n',
  ].join('\n'),
];

const FORMATS = {
  ours: {
    file: ourFile,
    settings: { '.tasks/board.yaml': `board:\n  name: Benchmark\n  stages: [${Object.keys(STAGES).join(', ')}]\n` },
  },
  backlog: {
    file: backlogFile,
    // Its fastest settings: no remote calls, and no scan of other branches.
    settings: {
      'backlog/config.yml': [
        `project_name: "Benchmark"\ndefault_status: "To Do"\nstatuses: ${JSON.stringify(Object.values(STAGES))}\nlabels: []`,
        'auto_open_browser: false\nremote_operations: false\ncheck_active_branches: false\nauto_commit: false\ntask_prefix: "task"\n',
      ].join('\n'),
    },
  },
};

/** The same seeded board in either tool's format, committed in a new repository. */
export function makeBoard(count: number, format: keyof typeof FORMATS, seed = 1) {
  const folder = scratchFolder(format);
  const { file, settings } = FORMATS[format];
  writeFiles(folder, { ...settings, ...Object.fromEntries(makeTasks(count, seed).map(file)) });
  for (const args of [['init'], ['add', '-A'], ['commit', '-m', 'Add tasks']])
    execFileSync('git', args, { cwd: folder, env: cleanEnv, stdio: 'ignore' });
  return folder;
}
