import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { LIMITS } from '../../ext/model/limits';
import { codeProject, nodeCommand } from '../support/agents';
import { type ScriptedModel, toolCall } from '../support/model';
import type { Project } from '../support/project';
import { type Caps, capped, filled, makeHuge, numbered } from './limits-caps';

/** What a log's redaction and clean-up could stumble on. */
export const AWKWARD_ANSWERS = [
  'a',
  '. ',
  '- ',
  '\n',
  '```\n',
  '`',
  '<tool_call>',
  'token',
  'eyJ',
  '://a:',
  '> ',
  '-----BEGIN ',
];

const frame = (delta: object) => `data: ${JSON.stringify({ choices: [{ delta }] })}\n\n`;

/** A turn of this many characters, sent in pieces of a thousand. */
export const longTurn = (unit: string, length: number, delta = (content: string): object => ({ content })) => ({
  raw: frame(delta(filled(unit, 1000))).repeat(length / 1000),
});

export function agentCases(model: ScriptedModel) {
  const run = async (project: Project | undefined, expected: RegExp, caps?: Caps) =>
    capped(
      project ?? (await codeProject()),
      ['run', '1', '--backend', 'lm-studio', '--allow', 'write,shell,fetch'],
      expected,
      { env: model.env, ...caps },
    );

  /** Gives the result that the model got. */
  async function callTool(project: Project | undefined, name: string, args: object, expected: RegExp, caps?: Caps) {
    model.script(toolCall(name, args));
    await run(project, /TASK-1 done/, caps);
    const { last } = model.requests[1];
    assert.ok(expected.test(last) && last.length < LIMITS.toolResultCharacters + 100, `${name}: ${last.slice(-200)}`);
  }

  return {
    async 'Steps without end, and the size of their log'() {
      const project = await codeProject('', { 'a.txt': filled('Some words.\n', 10_000) });
      model.otherwise = () => {
        model.requests = [];
        return toolCall('readFile', { path: 'a.txt' }, 'Next.');
      };
      await run(project, /within 2000 steps/, { seconds: 90 });
      const [{ branch, log }] = await project.call('runs');
      assert.ok(project.git('show', `${branch}:.tasks/${log}`).length < LIMITS.sessionLogCharacters);
    },
    async 'Failed calls without end'() {
      model.otherwise = toolCall(filled('a', 500_000), {});
      await run(undefined, /12 tool calls in a row/);
    },
    async 'An awkward answer just under its limit'() {
      for (const unit of AWKWARD_ANSWERS) {
        model.script({ text: 'It ', raw: longTurn(unit, 1e6).raw + frame({ content: 'ends' }) });
        await run(undefined, /TASK-1 done/);
      }
    },
    async 'An answer, a tool call and reasoning of 100 MB'() {
      const asCall = (text: string) => ({ tool_calls: [{ index: 0, function: { arguments: text } }] });
      for (const delta of [undefined, asCall, (text: string) => ({ reasoning_content: text })]) {
        model.script({ ...longTurn('a ', 1e8, delta), ending: 'hang' });
        await run(undefined, /without end/);
      }
    },
    async 'A file just under its limit is read, searched, changed and replaced'() {
      for (const unit of ['a', 'a\n', '\r\n']) {
        const big = `first\n${filled(unit, LIMITS.fileBytes - 100)}`;
        const project = await codeProject('', { big });
        await callTool(project, 'readFile', { path: 'big', startLine: 2 }, /startLine|left out/);
        await callTool(project, 'search', { query: '.', regex: true, path: 'big' }, /big:1:first/);
        await callTool(project, 'editFile', { path: 'big', oldText: 'first', newText: 'last' }, /Wrote/);
        await callTool(project, 'writeFile', { path: 'big', content: filled('b\n', 1e6) }, /Wrote/);
      }
    },
    async 'A search that matches 50 million lines'() {
      const files = numbered(50, (index) => [`many/${index}`, filled('q\n', 2e6)]);
      await callTool(await codeProject('', Object.fromEntries(files)), 'search', { query: 'q' }, /more/);
    },
    async 'A file of 4 GB is read, and one of 3 MB written'() {
      const project = await codeProject();
      model.script(
        async () => {
          makeHuge(join((await project.call('runs'))[0].worktree, 'huge'));
          return toolCall('readFile', { path: 'huge' });
        },
        toolCall('writeFile', { path: 'new', content: filled('a', 3e6) }),
        toolCall('runCommand', { command: nodeCommand("fs.rmSync('huge')") }),
      );
      assert.match(await run(project, /Read huge: failed.*2 MB/), /refused.*2 MB/);
    },
    async 'A branch that already has 200 MB of changes'() {
      const project = await codeProject();
      const command = nodeCommand("for (const name of 'ab') fs.writeFileSync(name, 'a line\\n'.repeat(15e6))");
      await callTool(project, 'runCommand', { command }, /No output/, { seconds: 30 });
      await run(project, /TASK-1 done/);
    },
    'A command that prints 1 GB': () =>
      callTool(
        undefined,
        'runCommand',
        { command: nodeCommand("fs.createReadStream('/dev/zero', { end: 1e9 }).pipe(process.stdout)") },
        /99997\d+ characters left out/,
        { seconds: 30 },
      ),
    'A command without end': () =>
      callTool(undefined, 'runCommand', { command: nodeCommand('setInterval(() => {}, 999)') }, /120 seconds/, {
        seconds: 130,
      }),
    async 'A fetch without end, and one that stalls'() {
      const server = createServer(({ url }, response) =>
        url === '/stalls' ? response.write('a') : Readable.from(Array(1e5).fill(filled('a', 1e5))).pipe(response),
      ).listen(0, '127.0.0.1');
      await once(server.unref(), 'listening');
      const origin = `http://127.0.0.1:${server.address().port}`;
      await callTool(undefined, 'fetchUrl', { url: origin }, /Cut here/);
      await callTool(undefined, 'fetchUrl', { url: `${origin}/stalls` }, /30 seconds/, { seconds: 40 });
    },
  };
}
