import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BoardLocation } from '../../ext/store/location';
import { relevantMemories } from '../../ext/store/memories';
import { Project } from '../support/project';

const relevant = (project: Project, text: string) =>
  relevantMemories(new BoardLocation(project.folder), text).map(({ id }) => id);

test('a memory is added, found and forgotten from the command line', () => {
  const project = new Project({});
  const { id, path } = project.json(
    'memory',
    'add',
    'Money is stored in cents',
    '--kind',
    'Decisions',
    '--tag',
    'price',
  );
  expect(project.read(path)).toMatch(
    /^---\nkind: decision\n\ntags: \[price\]\n\ncreated: [\d-]+\n---\n\nMoney is stored in cents\n$/,
  );
  expect(project.json('memory', 'add', 'Money is stored in cents', '--kind', 'decision').id).toBe(id);
  expect(project.json('memory', 'search', 'prices')).toMatchObject([{ id, kind: 'decision' }]);
  expect(project.json('memory', 'search', 'login')).toEqual([]);
  expect(project.json('list')).toEqual([]);
  for (const bad of [
    ['add', 'x', '--kind', 'warnign'],
    ['add', ' '],
    ['forget', '../board.yaml'],
  ])
    expect(project.cli(['memory', ...bad]).status).toBe(1);
  project.json('memory', 'forget', id);
  expect(project.json('memory')).toEqual([]);
});

test('relevant memories are found by stem, tag and script, and the others stay out', () => {
  const project = new Project({
    'memory/db.md': '\ufeff---\r\nType: Gotcha\r\n---\r\nNever edit a merged migration.\r\n',
    'memory/dates.md': '---\nkeywords: calendar, timezone\n---\nWe use `formatDate` in all new code',
    'memory/plain.md': 'Please always add a changelog entry',
    'memory/ko.md': '로그인은 세션 쿠키를 사용한다',
    'memory/broken.md': '---\nkind: [\nmigration',
  });
  expect(relevant(project, 'Write the migrations for users')).toEqual(['db']);
  expect(relevant(project, 'Show a calendar')).toEqual(['dates']);
  expect(relevant(project, 'How is a date shown?')).toEqual(['dates']);
  expect(relevant(project, '로그인 버그')).toEqual(['ko']);
  expect(relevant(project, 'Please add new code that we can use for the sidebar')).toEqual([]);
  expect(project.json('memory')).toMatchObject([
    { id: 'broken', problems: [{ severity: 'error' }] },
    {},
    { kind: 'warning' },
    {},
    {},
  ]);
});

test('any text comes back as it was remembered', async () => {
  const project = new Project({});
  const line = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('---', 'kind: x', '```', '$&'));
  await fc.assert(
    fc.property(fc.array(line), async (lines) => {
      const text = `${lines.join('\n')}.`.trim();
      const { id } = await project.call('remember', { text });
      expect((await project.call('forget', { id })).text).toBe(text);
    }),
    { numRuns: 40, seed: 1 },
  );
});
