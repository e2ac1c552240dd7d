import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { planImport } from '../../ext/commands/exchange/import-plan';
import { Board } from '../../ext/model/board';
import { outline } from '../../ext/model/body';
import { BoardError, ReadError } from '../../ext/model/errors';
import { readSourceText } from '../../ext/model/exchange/recognise';
import { entriesAsData, formatEntries } from '../../ext/model/exchange/yaml-data';
import { parseFilter } from '../../ext/model/filter';
import { mergeTask } from '../../ext/model/merge/task';
import { readRecord } from '../../ext/model/record';
import { defaultSettings, readSettings } from '../../ext/model/settings';
import { listStages } from '../../ext/model/settings-write';
import { stageNamed } from '../../ext/model/stages';
import { newTaskText } from '../../ext/model/task-new';
import { readTask } from '../../ext/model/task-read';
import { editTask } from '../../ext/model/task-write';
import { parseYaml } from '../../ext/model/yaml/parse';
import { MarkdownStateManager } from '../../ext/store/markdown-state-manager';
import { Transaction } from '../../ext/store/transaction';
import { scratchFolder } from '../support/scratch';

const WORDS =
  '--- ``` <!-- --> ## - [x] [ ] { } " \' , ; : # @ & * | > \\ 0 1.10 null __proto__ constructor é 🚀'.split(' ');
const piece = fc.constantFrom(
  ...WORDS,
  '',
  ' ',
  '\n',
  '\r\n',
  '\r',
  '\t',
  '\u2028',
  '\ufeff',
  '\n<<<<<<< a\n',
  '\n- [ ] ',
);

/** The text with a few short stretches replaced by what means something to a parser. */
const damaged = (text: string) =>
  fc
    .array(fc.tuple(fc.noBias(fc.nat(text.length)), fc.nat(6), piece), { minLength: 1, maxLength: 4 })
    .map((cuts) =>
      cuts
        .reduce((result, [at, length, put]) => result.slice(0, at) + put + result.slice(at + length), text)
        .toWellFormed(),
    );

/** Undefined for a refusal with a message. Any other error fails the test. */
function unlessRefused<T>(work: () => T) {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof BoardError || error instanceof ReadError)) throw error;
  }
}

const TASK = `---\nid: TASK-1\ntitle: A\n\nstage: todo\nrank: a0\n\nlabels: [a, b]\n\nown:\n  - x\n---\n\nWhy.\n\n## Acceptance criteria\n\n- [ ] one\n- [x] two\n\n## Notes\n\nEnd\n`;

test('a merge of damaged files never fails, and loses no word that only one side added', async () => {
  await fc.assert(
    fc.property(damaged(TASK), damaged(TASK), (ours, theirs) => {
      const { text, conflicts } = mergeTask(TASK, `${ours}\nOURS\n`, theirs.replace('Why', 'THEIRS'));
      expect(text).toContain('OURS');
      if (theirs.includes('Why')) expect(text).toContain('THEIRS');
      if (conflicts.length > 0) expect(text).toContain('<<<<<<< ours');
      expect(mergeTask(TASK, ours, theirs, () => 'theirs').conflicts).toEqual([]);
    }),
  );
});

test("an edit of a damaged file's body keeps its frontmatter and its other criteria", async () => {
  const criteriaOf = (text: string) => outline(text, readRecord(text).bodyStart).criteria.map(({ text: line }) => line);
  await fc.assert(
    fc.property(damaged(TASK), (text) => {
      const edited = unlessRefused(() =>
        editTask(text, { description: 'New', criteria: { add: [{ text: 'added', done: false }] } }),
      );
      if (edited === undefined) return;
      expect(edited.startsWith(text.slice(0, readRecord(text).frontmatterEnd))).toBe(true);
      expect(criteriaOf(edited)).toEqual([...criteriaOf(text), 'added']);
    }),
  );
});

test('adding a stage to damaged settings is refused, or keeps the other settings', async () => {
  const settings =
    'version: 1\nboard:\n  name: A # c\n  stages:\n    - todo\n    - { id: done, limit: 3 }\ngit:\n  base: trunk\n';
  await fc.assert(
    fc.property(damaged(settings), (text) => {
      const before = readSettings(text);
      const edited = unlessRefused(() => listStages(text, before.stages, [stageNamed('added')]));
      const after = edited === undefined ? undefined : readSettings(edited);
      if (!after || after.problems.some(({ severity }) => severity === 'error')) return;
      expect([after.name, after.git, after.stages.at(-1).id]).toEqual([before.name, before.git, 'added']);
    }),
  );
});

test('any filter is understood or names its mistake, and a term and its negation split the board', async () => {
  const files = [TASK, '---\nassignees: [ana]\npriority: high\nparent: 1\nstage: done\n---'];
  const { tasks, stages } = new Board(
    defaultSettings(),
    files.map((text, index) => readTask(`TASK-${index + 1}.md`, text)),
  );
  const keys = fc.constantFrom('', '@', '#', '!', 'is:', 'stage:', 'label:', 'parent:', 'sprint:', 'constructor:');
  const term = fc
    .tuple(keys, fc.constantFrom(...WORDS, 'a', 'ana', 'high', 'done', 'open', '1'))
    .map((parts) => parts.join(''));
  const matching = (query: string) => {
    const { matchesFields, matchesWords, mistakes } = parseFilter(query, stages);
    return mistakes.length > 0 ? undefined : tasks.map((task) => matchesFields(task) && matchesWords(task));
  };
  await fc.assert(
    fc.property(fc.array(fc.oneof(term, piece)), term, (noise, one) => {
      expect(matching(noise.join(''))?.length ?? 2).toBe(2);
      if (!/^-|"|^[@#!]$/.test(one)) expect(matching(`-${one}`)).toEqual(matching(one)?.map((isIn) => !isIn));
    }),
  );
});

test('any data is written as YAML that reads back the same', async () => {
  const word = fc.string({ unit: piece, maxLength: 3 });
  const value = fc.oneof(word, fc.integer(), fc.boolean(), fc.array(word), fc.dictionary(word, fc.array(word)));
  await fc.assert(
    fc.property(fc.dictionary(word, value, { minKeys: 1 }), (data) => {
      const yaml = formatEntries(data);
      for (const read of [entriesAsData(parseYaml(yaml).root.entries), load(yaml)])
        expect(JSON.stringify(read)).toBe(JSON.stringify(data));
    }),
  );
});

const FIXTURES = join(import.meta.dirname, '../fixtures/import');

test.each(readdirSync(FIXTURES))(
  'a damaged %s is refused, or each item is listed or becomes a readable task',
  async (name) => {
    const store = new MarkdownStateManager(scratchFolder());
    const transaction = new Transaction(new Board(defaultSettings(), []), store.location);
    await fc.assert(
      fc.property(damaged(readFileSync(join(FIXTURES, name), 'utf8')), (text) => {
        const source = unlessRefused(() => readSourceText(name, text));
        const plan = source && unlessRefused(() => planImport(transaction, store, source));
        if (!plan) return;
        expect(plan.drafts.size + plan.skipped.length).toBe(source.items.length + source.skipped.length);
        for (const { carried } of plan.drafts.values()) {
          const task = readTask(
            'TASK-1.md',
            newTaskText(carried.edit, (field) => field, carried.ownKeys),
          );
          expect([task.problems, task.title]).toEqual([undefined, carried.edit.set.title]);
        }
      }),
    );
  },
);
