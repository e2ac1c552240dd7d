import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Project, taskText } from '../support/project';
import { sampleProject } from '../support/sample';
import { scratchFolder, writeFiles } from '../support/scratch';

async function exported(project: Project, format: string) {
  const output = join(scratchFolder(), `board.${format}`);
  await project.call('export', { output });
  return output;
}

async function tasksOf(project: Project) {
  const tasks = await project.call('list', { all: true });
  const details = await Promise.all(tasks.map(({ path }) => project.call('show', { id: path })));
  return details.map(({ path, problems, body, ...task }) => ({ ...task, body: body.trim() }));
}

const ODD = {
  'board.yaml': 'board:\n  name: Odd\n  stages: [todo, { id: live, name: In use, kind: done }]\nverify: npm test\n',
  'TASK-3.md': taskText(
    `title: '=1+1'\nstage: live\nlabels: ['a, b', none]\nteam: { size: 3, code: '007' }`,
    '\n- [ ] "x"\n',
  ),
  'TASK-10.md': taskText(
    `title: "'@quoted"\ndependsOn: [TASK-3, TASK-99]\nparent: TASK-3\nsprint: one\ndue: 2027-03-01`,
  ),
  'archive/TASK-3.md': taskText('title: Same id\nstage: 진행중'),
  'a b.md': taskText('id: ../up\ntitle: <img src=x onerror=alert(1)> | [a](b)', '<script>alert(1)</script>'),
  'sprints/one.md': taskText('name: One'),
  'mcp.json': '{"secret": 1}',
  'local/thread.md': 'secret',
};

test.each(['json', 'csv'])('%s imports back to the same board, and adds nothing to its own', async (format) => {
  for (const project of [await sampleProject(), new Project(ODD)]) {
    const path = await exported(project, format);
    const copy = new Project();
    await copy.call('init');
    await copy.call('import', { path });
    expect(await tasksOf(copy)).toEqual(await tasksOf(project));
    await project.call('edit', { id: 'TASK-3', title: 'Renamed since' });
    for (const board of [project, copy]) expect((await board.call('import', { path })).imported).toBe(0);
  }
});

test('JSON carries settings, records and own keys, and nothing private', async () => {
  const path = await exported(new Project(ODD), 'json');
  const copy = new Project();
  await copy.call('import', { path });
  for (const name of ['board.yaml', 'sprints/one.md']) expect(copy.read(name)).toBe(ODD[name]);
  expect(copy.read('TASK-3.md')).toContain("team:\n  size: 3\n  code: '007'\n");
  expect(readFileSync(path, 'utf8')).not.toContain('secret');
});

test('an export gets new ids on a board that has its own, and can write only records', async () => {
  const other = new Project({ 'TASK-3.md': taskText('title: Mine') });
  const board = await new Project(ODD).call('export');
  writeFiles(other.root, {
    'in.json': JSON.stringify({ ...board, files: { 'plans/../../x.md': 'x', 'mcp.json': '{}' } }),
  });
  const { skipped } = await other.call('import', { path: join(other.root, 'in.json') });
  const tasks = await other.call('list');
  const { id } = tasks.find(({ title }) => title === '=1+1');
  expect([id === 'TASK-3', tasks.find(({ due }) => due).dependsOn, skipped.length]).toEqual([false, [id], 2]);
  expect(readdirSync(other.root).sort()).toEqual(['.tasks', 'in.json']);
});

test('any text survives CSV, and no cell is a formula', async () => {
  const piece = fc.constantFrom(...`= + - @ ' " , ; | # [ ] a é 1 null`.split(' '), ' ', '\t');
  const word = fc.string({ unit: piece, minLength: 1, maxLength: 5 }).filter((text) => text.trim() !== '');
  const samples = await fc.sample(fc.tuple(word, word, word), 150);
  const project = new Project({});
  project.write(
    Object.fromEntries(
      samples.map(([title, label, body], index) => [
        `TASK-${index + 1}.md`,
        taskText(`title: ${JSON.stringify(title)}\nlabels: ${JSON.stringify([`x${label}`])}`, `\n${body}\n`),
      ]),
    ),
  );
  const path = await exported(project, 'csv');
  expect(
    parse(readFileSync(path), { bom: true })
      .flat()
      .filter((cell) => /^\s*[=+@-]/.test(cell)),
  ).toEqual([]);
  const copy = new Project({});
  await copy.call('import', { path });
  expect(await tasksOf(copy)).toEqual(await tasksOf(project));
});

test('Markdown and HTML keep text as text', async () => {
  const project = new Project(ODD);
  const [markdown, html] = await Promise.all(['markdown', 'html'].map((format) => project.call('export', { format })));
  expect(markdown.text).toContain('| To Do (2) | In use (1) |');
  expect(markdown.text).toContain('&lt;img src=x onerror=alert(1)&gt; \\| \\[a\\](b)');
  expect(html.text).not.toMatch(/<(img|script)|Same id/);
  expect(html.text.match(/<details/g)).toHaveLength(3);
});

test('a README keeps its own text, and another file is replaced only when forced', async () => {
  const project = new Project(ODD);
  const output = join(project.root, 'README.md');
  writeFiles(project.root, { 'README.md': '# Mine\r\n' });
  await project.call('export', { output });
  writeFiles(project.root, { 'README.md': `${readFileSync(output, 'utf8')}After`, 'a.csv': 'Mine' });
  await project.call('export', { output, filter: 'stage:live' });
  expect(readFileSync(output, 'utf8')).toMatch(
    /^# Mine\r\n\r\n<!-- agent-board -->\r\n\r\n\| To Do \(0\)[^!]*!-- \/agent-board -->\r\nAfter$/,
  );
  await expect(project.call('export', { output: join(project.root, 'a.csv') })).rejects.toThrow('--force');
});
