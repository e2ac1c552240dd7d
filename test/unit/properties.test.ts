import * as fc from 'fast-check';
import { load } from 'js-yaml';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { expect, test } from 'vitest';
import { outline } from '../../ext/model/body';
import { BoardError, ReadError } from '../../ext/model/errors';
import { parseFilter, parseQuickAdd } from '../../ext/model/filter';
import { place, sortValue } from '../../ext/model/rank';
import { readSettings } from '../../ext/model/settings';
import { readTask } from '../../ext/model/task-read';
import { blankTask, editTask } from '../../ext/model/task-write';
import { Project, taskText } from '../support/project';

const PIECES = [
  'a',
  'Z',
  ' ',
  ': ',
  ' #',
  '#',
  '@',
  '"',
  "'",
  '[',
  ']',
  '{',
  ',',
  '- ',
  '1.10',
  'no',
  'null',
  '~',
  '$&',
  '\\',
  '!',
  '*',
  '&',
  '|',
  '>',
  '%',
  '`',
  '\t',
  'é',
  '진',
  '🚀',
  '\x1b',
  '\u0085',
  '---',
];
const awkward = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 6 })
  .map((pieces) => pieces.join('').trim())
  .filter(Boolean);

const STYLES = {
  title: ['title: Old', 'Title:   "Old" # c', 'title: Fix: it', 'name: >-\n  Old\n  text', 'title:'],
  stage: ['stage: todo', "status: 'To Do'  # c", 'Stage:todo'],
  labels: [
    'labels: [a, b]',
    'tags:\n  - a # c\n  - "b"',
    'tags:\n- a\n- b',
    'labels: a, b',
    'labels: [\n  a,\n  b,\n]',
  ],
  people: ['assignees: [@ana]', 'assignee: @ana', 'assignees: []'],
  custom: ['x:\n  title: inner\n  list:\n    - { a: 1 }', 'note: |\n  stage: no\n\n  @x', '# only a comment'],
};

/** A file as blocks, so that a test can tell which bytes an edit may touch. */
const taskFile = fc
  .record({
    styles: fc.record(
      Object.fromEntries(Object.entries(STYLES).map(([name, styles]) => [name, fc.constantFrom(...styles)])),
    ),
    order: fc.shuffledSubarray(Object.keys(STYLES), { minLength: 5 }),
    gap: fc.constantFrom('\n', '\n\n'),
    eol: fc.constantFrom('\n', '\r\n'),
    bom: fc.constantFrom('', '\ufeff'),
    body: fc.constantFrom('', '\n', '\nText\n\n---\n\ntitle: no\n', '\n## Acceptance criteria\n- [ ] a'),
  })
  .map(({ styles, order, gap, eol, bom, body }) => {
    const build = (field?: string) =>
      `${bom}---\n${order.map((name) => (name === field ? '\0' : styles[name])).join(gap)}\n---${body}`.replaceAll(
        '\n',
        eol,
      );
    return { text: build(), around: (field: string) => build(field).split('\0') };
  });

const fieldsOf = (text: string) => {
  const { title, stage, labels, assignees, criteria, unreadable } = readTask('TASK-1.md', text);
  return { title, stage, labels, assignees, criteria, unreadable };
};

test('an edit sets its value and keeps every byte outside its entry', async () => {
  const name = awkward.filter((text) => !/^(~|null)$/.test(text));
  await fc.assert(
    fc.property(
      taskFile,
      fc.constantFrom('title', 'stage', 'labels'),
      name,
      fc.subarray(['a', 'b']),
      (file, field, value, kept) => {
        const list = { map: (item) => (kept.includes(item) ? item : undefined), add: [value] };
        const after = editTask(
          file.text,
          field === 'labels' ? { lists: { labels: list } } : { set: { [field]: value } },
        );
        const [head, tail] = file.around(field);
        expect([after.slice(0, head.length), after.slice(-tail.length)]).toEqual([head, tail]);
        expect(fieldsOf(after)).toEqual({
          ...fieldsOf(file.text),
          [field]: field === 'labels' ? [...kept, value] : value,
        });
      },
    ),
  );
});

test('what is written is valid YAML that keeps text as text', async () => {
  await fc.assert(
    fc.property(awkward, fc.array(awkward, { maxLength: 3 }), (title, labels) => {
      const text = editTask(blankTask(), { set: { title }, lists: { labels: { map: (item) => item, add: labels } } });
      expect(load(text.split(/^---$/m)[1])).toMatchObject({ title, labels });
    }),
  );
});

test('no damage to a file crashes the reader, or lets the writer write something else', async () => {
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom(...PIECES, '\n', '\r', '')), {
    minLength: 1,
    maxLength: 4,
  });
  await fc.assert(
    fc.property(taskFile, damage, ({ text }, cuts) => {
      const damaged = cuts.reduce(
        (result, [at, length, piece]) =>
          result.slice(0, at % result.length) + piece + result.slice((at % result.length) + length),
        text,
      );
      const before = fieldsOf(damaged);
      readSettings(damaged);
      let after: string;
      try {
        after = editTask(damaged, { set: { stage: 'done' } });
      } catch (error) {
        expect(error).toBeInstanceOf(before.unreadable ? ReadError : BoardError);
        return;
      }
      expect(fieldsOf(after)).toEqual({ ...before, stage: 'done' });
    }),
  );
});

test('the quick scan finds the criteria that a full Markdown parser does', async () => {
  const blocks = [
    '## Acceptance criteria',
    '## Notes',
    '### Detail',
    'Text',
    '---',
    '- [ ] one',
    '* [x] two\n* [ ] three',
    '1. [X] four',
    '- plain',
    '```\n- [ ] no\n## Notes\n```',
    '~~~~\n~~~\n- [ ] no\n~~~~',
    '<!--\n- [ ] no\n-->',
    'Notes\n-----',
  ];
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...blocks), { maxLength: 10 }), (parts) => {
      const text = parts.join('\n\n');
      const expected = [];
      let isInside = false;
      for (const node of fromMarkdown(text, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }).children) {
        if (node.type === 'heading' && node.depth === 2) isInside = node.children[0].value === 'Acceptance criteria';
        if (node.type !== 'list' || !isInside) continue;
        for (const item of node.children)
          if (item.checked !== null) expected.push({ text: item.children[0].children[0].value, done: item.checked });
      }
      expect(outline(text, 0).criteria.map(({ text: label, done }) => ({ text: label, done }))).toEqual(expected);
    }),
  );
});

test.each([
  [false, ['a0', 'a0', 'a1', 'a0V', 'Zz', 'b', 'm', 'zzz', '0|hzzzzz:', '5', 'e00010', null, null]],
  [true, ['1', '1', '2', '-5', '0', '1.5', '1000', '9000', null, null]],
])('cards land exactly where they are dropped (numeric: %s)', async (numeric, ranks) => {
  const drops = fc.array(fc.tuple(fc.nat(), fc.integer({ min: 1, max: 3 })), { maxLength: 12 });
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...ranks), { maxLength: 8 }), drops, (start, moves) => {
      const column = start.map((rank) => sortValue(rank, numeric)).sort((a, b) => (a < b ? -1 : Number(a > b)));
      for (const [at, count] of moves) {
        const index = at % (column.length + 1);
        const isTie = index > 0 && column[index - 1] === column[index];
        const { from, ranks: given } = place(column, index, count, numeric);
        if (!isTie) expect(given).toHaveLength(count);
        column.splice(from, given.length - count, ...given.map((rank) => sortValue(rank, numeric)));
        const around = column.slice(Math.max(0, from - 1), from + given.length + 1);
        expect(around.every((rank, position) => position === 0 || around[position - 1] < rank)).toBe(true);
      }
    }),
  );
});

test('quick add keeps every word that is not a person, label or priority', async () => {
  expect(parseQuickAdd('Fix #123 for a@b.c @ana #auth !high now!')).toEqual({
    title: 'Fix #123 for a@b.c now!',
    assignees: ['ana'],
    labels: ['auth'],
    priority: 'high',
  });
  await fc.assert(
    fc.property(
      awkward,
      (text) =>
        parseFilter(text, []).mistakes.every((mistake) => mistake.includes('is not')) &&
        parseQuickAdd(`Do ${text}`).title.startsWith('Do'),
    ),
  );
});

test('what a change answers is what the whole board then says', async () => {
  const id = fc.integer({ min: 1, max: 7 });
  const task = fc.record({
    id,
    stage: fc.constantFrom('todo', 'done', 'Odd one', 'odd-one'),
    parent: id,
    needs: fc.array(id, { maxLength: 2 }),
    isArchived: fc.boolean(),
  });
  const withoutWording = (answer) => ({
    ...answer,
    problems: answer.problems.map(({ code }) => code).filter((code) => code !== 'cycle'),
  });
  await fc.assert(
    fc.property(
      fc.array(task, { minLength: 1, maxLength: 6 }),
      fc.constantFrom('move', 'archive'),
      async (tasks, type) => {
        const files = tasks.map(({ id: number, stage, parent, needs, isArchived }, index) => [
          `${isArchived ? 'archive/' : ''}${index}.md`,
          taskText(`id: APP-${number}\nstage: ${stage}\nparent: ${parent}\ndependsOn: [${needs}]`),
        ]);
        const project = new Project(Object.fromEntries(files));
        const answer = await project.call(type, { id: files[0][0], ...(type === 'move' && { stage: 'done' }) });
        const listed = (await project.call('list', { all: true })).find(({ path }) => path === answer.path);
        expect(withoutWording(answer)).toEqual(withoutWording(listed));
      },
    ),
  );
});
