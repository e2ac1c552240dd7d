// What no command of the CLI reaches: the page's parsers and layout, the editor, and a long-lived MCP client.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { common, createLowlight } from 'lowlight';
import { McpConnection } from '../../ext/ai/mcp/connection';
import { parseMarkdown } from '../../ext/model/chat/parse-markdown';
import { complete } from '../../ext/model/editing/complete';
import { locate } from '../../ext/model/editing/findings';
import { LIMITS } from '../../ext/model/limits';
import { criticalPath } from '../../ext/model/planning/dependencies';
import { layOut } from '../../ext/model/planning/layout';
import { problemsIn } from '../../ext/store/file-problems';
import { MarkdownStateManager } from '../../ext/store/markdown-state-manager';
import { root } from '../../scripts/tools.mjs';
import { Project, taskText } from '../support/project';
import { removeScratch, scratchFolder } from '../support/scratch';
import { type Caps, cappedNode, filled, numbered, taken } from './limits-caps';

let slowest = { ms: 0, cpuMs: 0, name: '' };

function timed<T>(name: string, work: () => T): T {
  const [start, before] = [performance.now(), process.cpuUsage()];
  const result = work();
  const cpuMs = process.cpuUsage(before).user / 1000;
  if (cpuMs > slowest.cpuMs) slowest = { ms: performance.now() - start, cpuMs, name };
  return result;
}

const boardOf = async (count: number, dependsOn: (index: number) => number[]) => {
  const files = numbered(count, (index) => [
    `TASK-${index + 1}.md`,
    taskText(`title: A\ndependsOn: [${dependsOn(index)}]`),
  ]);
  const store = new MarkdownStateManager(new Project(Object.fromEntries(files)).folder);
  return { store, board: await store.read() };
};

const PROBES = {
  markdown() {
    const blocks = [
      'Some words, and more.\n',
      '- a\n',
      '> a\n\n',
      '> a\nb\n',
      'a\n=\n',
      '[a]: b\n',
      '|a|b|\n|-|-|\n\n',
    ];
    const inline = ['~a', '*a', '`a', ']', '[a](', '<a>', '\\!', 'www.a ', 'a@b.c ', 'a few words ]', '&amp;]'];
    for (const unit of [...blocks, ...inline, `${'> '.repeat(39)}a\n\n`, `${'- '.repeat(39)}a\n`]) {
      // The longest text of each kind that is still parsed.
      let length = LIMITS.fileBytes;
      while (!timed(unit, () => parseMarkdown(filled(unit, length)))) length *= 0.9;
      assert.ok(length > 5000 && length <= LIMITS.renderedCharacters, unit);
    }
  },
  highlighting() {
    const lowlight = createLowlight(common);
    for (const language of lowlight.listLanguages())
      for (const unit of ['a', 'a ', ' ', '<a ', '(', '"'])
        timed(`${language}: ${unit}`, () => lowlight.highlight(language, `${filled(unit, 999)}\n`.repeat(20)));
  },
  async graph() {
    const shapes = [
      (index) => (index ? [index] : []),
      (index) => numbered(Math.min(index, 100), (back) => index - back),
    ];
    for (const [count, shape] of [
      [1500, shapes[0]],
      [1500, shapes[1]],
      [20_000, shapes[0]],
    ] as const) {
      const { tasks } = (await boardOf(count, shape)).board;
      assert.equal(
        timed(`${count} tasks`, () => layOut(tasks.slice(0, 1500)).places.size + criticalPath(tasks).length),
        1500 + count,
      );
    }
  },
  async editor() {
    const { store, board } = await boardOf(5000, () => []);
    const path = 'TASK-1.md';
    const text = taskText(`title: A\ndependsOn: [${numbered(15_000, (index) => index + 10_000)}]`);
    const check = () => locate(board, path, text, problemsIn(store, board, [{ kind: 'tasks', path, text }])[0]);
    assert.equal(timed('problems', check).length, 200);
    const typing = taskText('dependsOn: [', filled('TASK-2 ', 2e6));
    assert.equal(timed('suggestions', () => complete(board, 'tasks', typing, 16, () => [])).length, 100);
  },
  async silentServer() {
    const server = { command: process.execPath, args: ['-e', 'setInterval(() => {}, 999)'], env: {} };
    const connection = new McpConnection(server, scratchFolder());
    await connection.ready;
    assert.match(connection.error, /timed out/);
    slowest = { ms: Date.now() - connection.startedAt, cpuMs: 0, name: 'start' };
  },
};

/** Runs one of these in a capped process. The time that counts is that of its slowest step. */
export async function probe(name: keyof typeof PROBES, caps?: Caps) {
  const file = join(root, 'test/bench/limits-probes.ts');
  const printed = await cappedNode(root, ['--import', 'tsx', file], /^\{.*\}\n$/, { ...caps, env: { PROBE: name } });
  Object.assign(taken.at(-1), JSON.parse(printed));
}

if (process.env.PROBE)
  Promise.resolve()
    .then(PROBES[process.env.PROBE])
    .then(() => console.log(JSON.stringify(slowest)))
    .finally(removeScratch);
