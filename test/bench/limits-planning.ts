import { join } from 'node:path';
import { LIMITS } from '../../ext/model/limits';
import { chatProject } from '../support/chat';
import type { ScriptedModel } from '../support/model';
import { Project, taskText } from '../support/project';
import { writeFiles } from '../support/scratch';
import { longTurn } from './limits-agents';
import { withCommits } from './limits-board';
import { capped, cappedCall, filled, makeHuge, numbered } from './limits-caps';
import { probe } from './limits-probes';

/** Each waits for up to `links` of those before it. */
const proposalOf = (count: number, links: number) => ({
  title: 'Much',
  tasks: numbered(count, (index) => ({
    id: `new-${index + 1}`,
    title: `Step ${index}`,
    dependsOn: numbered(Math.min(index, links), (back) => `new-${index - back}`),
  })),
});

const overMcp = (project: Project, name: string, args: object, expected: RegExp) => {
  const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'bench', version: '1' } };
  const messages = [
    { id: 1, method: 'initialize', params: hello },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/call', params: { name, arguments: args } },
  ];
  const input = messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join('');
  return capped(project, ['mcp'], expected, { input, until: /"id":2/ });
};

export const planningCases = (model: ScriptedModel) => ({
  async 'A proposal of 1,000 tasks, and one of 200,000'() {
    const accept = (proposal: object, expected: RegExp) =>
      capped(new Project({}), ['plan', 'accept', '-'], expected, { input: JSON.stringify(proposal) });
    await accept(proposalOf(1000, 1), /TASK-1000/);
    await accept(proposalOf(1000, 100), /TASK-1000/);
    await accept(proposalOf(200_000, 1), /1000 tasks at most/);
  },
  async 'A request to the planner just under its limit, of 2 MB, and of 4 GB'() {
    const project = chatProject();
    const plan = (expected: RegExp) =>
      capped(project, ['plan', 'auto', '--spec', 'spec'], expected, { env: model.env });
    model.script(JSON.stringify(proposalOf(1000, 1)));
    writeFiles(project.root, { spec: numbered(30_000, (index) => `word${index}`).join(' ') });
    await plan(/Step 999/);
    writeFiles(project.root, { spec: filled('word ', 2e6) });
    await plan(/no room for a plan/);
    makeHuge(join(project.root, 'spec'));
    await plan(/2 MB/);
  },
  async "A planner's awkward answer just under its limit"() {
    const project = chatProject();
    for (const unit of ['{"a":', '[{', '{a:"', '{"tasks":[]}', '{ ', '[ ', "{'tasks':", '{a:\\"', '{tasks:[a b ']) {
      model.script().otherwise = longTurn(unit, 1e6);
      await capped(project, ['plan', 'auto', 'Login'], /no usable plan/, { env: model.env });
    }
  },
  async 'A sprint of 366 days and 2,000 tasks, with its report, and one of a billion days'() {
    const files = numbered(2000, (index) => [`TASK-${index + 1}.md`, taskText('title: A\npoints: 1')]);
    const project = new Project(Object.fromEntries(files)).commitAll();
    const tasks = numbered(2000, (index) => index + 1).join();
    await capped(project, ['sprint', 'create', '--duration-days', '1000000000'], /366/);
    await capped(project, ['sprint', 'create', '--duration-days', '366', '--tasks', tasks, '--start'], /Sprint 1/);
    await capped(project, ['insights'], /2,?000/);
    await capped(project, ['report', 'sprint'], /And 1970 more/);
  },
  'Insights over too many commits': () =>
    capped(withCommits(LIMITS.commitsScanned + 10), ['insights'], /./, { seconds: 30 }),
  async '200 tasks at once, and 100,000'() {
    const project = new Project({});
    const tasks = (count: number) => numbered(count, (index) => ({ title: `Step ${index}` }));
    await cappedCall(project, { type: 'addTasks', tasks: tasks(200) }, /TASK-200/);
    await cappedCall(project, { type: 'addTasks', tasks: tasks(1e5) }, /200/);
    await overMcp(project, 'create_tasks', { tasks: tasks(200) }, /TASK-400/);
    await overMcp(project, 'create_tasks', { tasks: tasks(1e5) }, /200.*"isError":true/);
  },
  "A plan's graph at its limit, and of 20,000 tasks": () => probe('graph', { heap: 512, seconds: 60 }),
  'A file with 15,000 problems, and 5,000 tasks to suggest': () => probe('editor', { seconds: 30 }),
});
