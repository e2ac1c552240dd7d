import { readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { checkAnswer } from '../../ext/ai/coach/check';
import { answerChecked, countRequest, rememberWritten } from '../../ext/ai/coach/pipeline';
import { route } from '../../ext/ai/coach/route';
import { complexityOf, scorePrompt } from '../../ext/model/coach/prompt-score';
import { asksToCreate, intentOf } from '../../ext/model/coach/request';
import { scratchFolder, writeFiles } from '../support/scratch';
import { block, DATE_PICKER, GOOD, POOR, prepare, REQUEST, shop } from './shop';

/** Answers in turn, and gives the result with what each retry was told. */
async function answered(turn, ...answers) {
  const told = [];
  const result = await answerChecked(turn, async (retry) => {
    if (retry) told.push(retry.text);
    const next = answers.shift();
    return typeof next === 'string' ? { text: next } : next;
  });
  return { ...result, told };
}

describe('coaching', () => {
  test.each([
    ['hello', 1, 1],
    ['What is a closure?', 1, 2],
    ['fix typo', 1, 2],
    ['Fix the typo in the checkout banner', 3, 3],
    ['where are bookings saved?', 3, 3],
    [REQUEST, 4, 7],
    ['Add comments to blog posts', 4, 7],
    ['Redesign authentication across all services, with token caching and no downtime', 8, 10],
  ])('"%s" has a complexity from %i to %i', (prompt, least, most) => {
    expect(complexityOf(prompt, {})).toBeGreaterThanOrEqual(least);
    expect(complexityOf(prompt, {})).toBeLessThanOrEqual(most);
  });

  test('a fuller prompt scores higher and gets fewer tips', () => {
    const full = 'Add a date picker to src/BookingForm.tsx using parseDay. It should refuse days in the past.';
    const [vague, usual, best] = ['fix it', REQUEST, full].map((prompt) => scorePrompt(prompt, {}));
    expect([vague.score, usual.score, best.score]).toEqual([2, 5, 10]);
    expect([vague.tips.length, usual.tips.length, best.tips.length]).toEqual([4, 3, 0]);
  });

  test.each([
    ['Could you please add a login page?', 'code'],
    ['How do I add a login page?', 'question'],
    ['explain this', 'question'],
    ['create a task for the login page', 'open'],
    ['write a commit message', 'open'],
    ['ログイン画面を追加', 'open'],
  ])('"%s" is %s', (prompt, intent) => expect(intentOf(prompt)).toBe(intent));

  test('adds the editor, the terminal and constraints, each as a piece that can be removed', async () => {
    const project = shop();
    const text = `${'a'.repeat(9000)}\nHERE\n${'z'.repeat(9000)}`;
    const editor = {
      path: 'src/days.ts',
      languageId: 'x',
      text,
      cursor: 9001,
      selection: 'HERE',
      diagnostics: ['Line 2: bad'],
    };
    const failedCommand = { command: 'deploy', exitCode: 2, output: 'API_KEY=abcdef123456 is refused' };
    const { pieces, language } = await prepare(project, REQUEST, { editor, failedCommand });
    const textOf = (kind) => pieces.find((piece) => piece.kind === kind).text;
    expect(language).toBe('TypeScript');
    expect(textOf('file')).toContain(`\n${text.slice(7001, 11_001)}\n`);
    expect(textOf('selection') + textOf('diagnostics')).toMatch(/HERE.*Line 2: bad/s);
    expect(textOf('terminal')).toContain('$ deploy\nAPI_KEY=[redacted] is refused');
    expect(textOf('coaching')).toContain('The language is TypeScript.');
    const removed = pieces.map(({ id }) => id).filter((id) => id !== 'open-file');
    const fewer = await prepare(project, REQUEST, { editor, failedCommand, removed });
    expect(fewer.pieces.map(({ id }) => id)).toEqual(['open-file']);
  });

  test.each(['.env', 'build/out.ts', '../elsewhere.ts'])('%s is not sent for being open', async (path) => {
    const editor = { path, languageId: 'x', text: 'private', cursor: 0, diagnostics: ['private'] };
    expect(JSON.stringify((await prepare(shop(), 'hello', { editor })).pieces)).not.toContain('private');
  });

  test("the language is the request's, the open file's or the stack's, and a simple request builds no index", async () => {
    const project = shop();
    const editor = { path: 'tool.go', languageId: 'go', text: '', cursor: 0 };
    expect(await prepare(project, 'hello')).toMatchObject({ language: 'TypeScript', corpus: undefined });
    expect((await prepare(project, 'hello', { editor })).language).toBe('Go');
    expect((await prepare(project, 'write a Python script for backups', { editor })).language).toBe('Python');
    writeFiles(project.root, { 'jobs/requirements.txt': 'celery', 'jobs/backup.py': 'def nightly_backup(): ...' });
    expect((await prepare(project, 'fix the nightly backup')).language).toBe('Python');
    expect((await prepare(project, 'make the cart ready to go')).language).toBe('TypeScript');
  });
});

describe('routing', () => {
  const routed = (complexity, ids, tiers?) =>
    route(
      { complexity, prompt: REQUEST, pieces: [] },
      ids.map((id) => (typeof id === 'string' ? { id } : id)),
      tiers,
    );

  test.each([
    ['default opus sonnet haiku', 'haiku sonnet opus'],
    ['auto gpt-4.1 gpt-5 gpt-4o-mini gpt-5-mini claude-opus-4.1 claude-opus-4.5', 'gpt-5-mini gpt-5 claude-opus-4.5'],
    [
      'llama-3.3-70b qwen2.5-coder-1.5b qwen3-30b-a3b nomic-embed-text',
      'qwen2.5-coder-1.5b qwen3-30b-a3b llama-3.3-70b',
    ],
    ['gemini-2.5-pro gemini-2.5-flash gemini-2.5-flash-lite', 'gemini-2.5-flash-lite gemini-2.5-flash gemini-2.5-pro'],
    ['only', 'only only only'],
  ])('%s', (offered, expected) => {
    const [fast, standard, strongest] = expected.split(' ');
    const models = [1, 3, 4, 7, 8, 10].map((complexity) => routed(complexity, offered.split(' ')).model);
    expect(models).toEqual([fast, fast, standard, standard, strongest, strongest]);
  });

  test('a setting wins where the backend offers it, and a model with no room is passed over', () => {
    expect(routed(2, ['haiku', 'opus'], { fast: 'gpt-5, Opus' }).reason).toBe(
      'Complexity 2 goes to opus, your fast model.',
    );
    expect(routed(2, ['haiku', 'opus'], { fast: 'gpt-5' })).toMatchObject({
      model: 'haiku',
      reason: expect.stringContaining('does not offer'),
    });
    expect(
      routed(2, [
        { id: 'a-1b', window: 10 },
        { id: 'a-7b', window: 8000 },
      ]).model,
    ).toBe('a-7b');
    expect(routed(2, [])).toBeUndefined();
  });
});

describe('checking', () => {
  const manifests = {
    'requirements.txt': 'PyYAML\nPillow',
    'go.mod': 'module example.com/shop\nrequire github.com/go-chi/chi v5',
    'Cargo.toml': '[dependencies]\nserde-json = "1"',
  };
  const project = shop(manifests);
  const check = async (text, prompt = REQUEST) => checkAnswer(await prepare(project, prompt), { text });
  const around = (code) => GOOD.replace('  const [error', `${code}\n  const [error`);

  test.each([
    ['everything', GOOD, 100],
    ['a TODO', around('// TODO: time zones'), 85],
    ['a list of todos', around('// Each todo has a day.\nconst todo = "TODO";'), 100],
    [
      'no error handling',
      `The date picker is below, for the booking form.\n${block('export const DatePicker = () => <input />;')}`,
      85,
    ],
    [
      'another language',
      `The date picker is below, for the booking form.\n${block('raise ValueError(day)', 'python')}`,
      85,
    ],
    ['another subject', `This is a thing that I made for you.\n${block('if (!a) stop();')}`, 85],
    ['no comment', block(DATE_PICKER.replace(/\/\*\*.*/, '')), 90],
    ['150 lines', around('run();\n'.repeat(150)), 90],
    ['a stub', POOR, 50],
    ['no code', 'You could use some library for this, I think.', 10],
    ['nothing', '', 0],
  ])('an answer with %s', async (_, text, score) => expect((await check(text)).score).toBe(score));

  test.each([
    [around('const a = (1;'), 'does not parse'],
    [GOOD.slice(0, -60), 'cut short'],
    [block('def day(:\n  return 1', 'python'), '"(" is never closed'],
    [GOOD.replace("'react'", "'react-datepicker'"), 'lacks: react-datepicker.'],
    [GOOD.replace('./days', './calendar'), 'lacks: ./calendar.'],
    [block('import os, sys\nimport yaml\nfrom PIL import Image\nimport pandas as pd', 'py'), 'lacks: pandas.'],
    [
      block('import (\n "fmt"\n "example.com/shop/a"\n "github.com/go-chi/chi"\n "github.com/x/y"\n)', 'go'),
      'lacks: github.com/x/y.',
    ],
    [block('use std::fs;\nuse serde_json::Value;\nuse tokio::net;', 'rust'), 'lacks: tokio.'],
  ])('code that cannot run fails: %#', async (text, reason) => {
    const { score, reasons } = await check(text);
    expect(score).toBeLessThan(70);
    expect(reasons[0]).toContain(reason);
  });

  test.each([
    block('pick(day: Date): void {\n  this.day = day;\n}', 'ts'),
    block('<label>Day</label>\n<DatePicker value={day} />'),
    block('const first = <T>(all: T[]) => <T>all[0];', 'ts'),
    block("import fs from 'node:fs';\nimport { a } from '@/days';\nimport { DatePicker } from './DatePicker';"),
    block("fn day<'a>(text: &'a str) -> char { '(' }", 'rust'),
    block('print(")")  # (', 'python'),
    block('npm run dev', 'bash'),
  ])('an excerpt is no fault: %s', async (excerpt) => {
    expect((await check(GOOD + excerpt)).reasons.join()).not.toMatch(/parse|lacks/);
  });

  test('a package that the user named may be new', async () => {
    expect((await check(GOOD.replace("'react'", "'dayjs'"), `${REQUEST} using dayjs`)).score).toBe(100);
  });

  test('any text gets a score in range', async () => {
    const turn = await prepare(project, REQUEST);
    const part = fc.oneof(fc.string(), fc.constantFrom('\n', '```ts\n', '```py\n', '\n```\n', 'import "', '"""', '/*'));
    await fc.assert(
      fc.property(fc.array(part), async (parts) => {
        const { score } = await checkAnswer(turn, { text: parts.join('') });
        expect(score >= 0 && score <= 100).toBe(true);
      }),
    );
  });

  test('a poor answer is retried with the reasons, twice at most, and the best is delivered', async () => {
    const retried = await answered(await prepare(project, REQUEST), POOR, GOOD);
    expect(retried).toMatchObject({ answer: { text: GOOD }, summary: 'Answer 100/100, the best of 2 tries.' });
    expect(retried.told).toEqual([expect.stringMatching(/scored 50 .*- It leaves a TODO or a stub/s)]);
    const poor = await answered(await prepare(project, REQUEST), 'No.', POOR, 'Still no.', GOOD);
    expect(poor).toMatchObject({ answer: { text: POOR }, attempts: 3, check: { score: 50 } });
  });

  test('a question is not marked down, and a turn that acted is never replayed', async () => {
    const question = await answered(await prepare(project, 'why is the booking form slow?'), POOR, GOOD);
    expect(question).toMatchObject({ attempts: 1, check: undefined, summary: '' });
    expect((await answered(await prepare(project, REQUEST), { text: POOR, hasActed: true }, GOOD)).attempts).toBe(1);
    const later = await answered(await prepare(project, REQUEST), POOR, { text: 'Written.', hasActed: true }, GOOD);
    expect(later).toMatchObject({ attempts: 2, answer: { text: 'Written.' } });
  });
});

describe('remembering', () => {
  const save = (project, root = project.root) => writeFiles(root, { 'src/DatePicker.tsx': DATE_PICKER });
  const memories = (project) => (project.has('memory') ? readdirSync(join(project.folder, 'memory')) : []);
  const request = async (project) => {
    const turn = await prepare(project, REQUEST);
    await countRequest(turn);
    return turn;
  };

  test.each([
    ['Please create a reusable DatePicker component', true],
    ['I need a datepicker for check-in', true],
    ['build a component called DatePicker', true],
    ['add validation to the date picker', false],
    ['add a date picker test', false],
    ['create a date range picker', false],
    ['make the date picker blue', false],
    ['fix the date picker', false],
  ])('"%s" asks for DatePicker: %s', (prompt, asks) => expect(asksToCreate(prompt, 'DatePicker')).toBe(asks));

  test('a component is recorded once it exists, shared through git, followed, and dropped when it is gone', async () => {
    const project = shop();
    await answered(await prepare(project, REQUEST), GOOD);
    expect([(await request(project)).recalled, memories(project)]).toEqual([undefined, []]);

    save(project);
    expect((await prepare(project, REQUEST)).recalled.path).toBe('src/DatePicker.tsx');
    expect(memories(project)).toEqual([]);
    const { recalled, pieces } = await request(project);
    expect(recalled.text).toContain(
      "import { DatePicker } from './src/DatePicker';\n\n<DatePicker value={value} onChange={onChange} />",
    );
    expect([pieces, memories(project).length]).toEqual([[], 1]);
    expect((await prepare(project, REQUEST, { generateAnyway: true })).recalled).toBeUndefined();
    expect((await prepare(project, REQUEST, { user: 'teammate' })).recalled.name).toBe('DatePicker');
    expect((await prepare(shop({ 'src/DatePicker.tsx': DATE_PICKER }), REQUEST)).recalled).toBeUndefined();

    renameSync(join(project.root, 'src/DatePicker.tsx'), join(project.root, 'src/pickers.tsx'));
    await request(project);
    expect(project.read(`memory/${memories(project)[0]}`)).toMatch(/path: src\/pickers.tsx.*from '.\/src\/pickers'/s);
    rmSync(join(project.root, 'src/pickers.tsx'));
    expect([(await request(project)).recalled, memories(project)]).toEqual([undefined, []]);
  });

  test('a poor answer and a component that was already there are not recorded', async () => {
    const project = shop();
    await answered(await prepare(project, REQUEST), POOR, POOR, POOR);
    save(project);
    await answered(await prepare(project, REQUEST), GOOD);
    expect([(await request(project)).recalled, memories(project)]).toEqual([undefined, []]);
  });

  test("what a turn wrote is recorded at once, and a run's when it reaches this checkout", async () => {
    const project = shop();
    await answerChecked(await prepare(project, REQUEST), async () => {
      save(project);
      return { text: 'I wrote it.', hasActed: true };
    });
    expect(memories(project)).toHaveLength(1);

    const [other, worktree] = [shop(), scratchFolder()];
    save(other, worktree);
    await rememberWritten(await prepare(other, REQUEST), worktree, ['src/DatePicker.tsx']);
    expect(memories(other)).toEqual([]);
    save(other);
    expect([(await request(other)).recalled.name, memories(other).length]).toEqual(['DatePicker', 1]);
  });

  test('a memory from a clone cannot point at a file outside the project', async () => {
    const [project, outside] = [shop(), scratchFolder()];
    save(project, outside);
    project.write({ 'memory/a.md': `---\ncomponent: DatePicker\npath: ${outside}/src/DatePicker.tsx\n---\nUse it.` });
    expect((await prepare(project, REQUEST)).recalled).toBeUndefined();
  });

  test('the count and the patterns are per user and per day, and stay out of git', async () => {
    const project = shop();
    const full = 'Add a date picker to src/BookingForm.tsx. It should refuse past days.';
    await answered(await prepare(project, full), GOOD);
    await answered(await prepare(project, REQUEST), POOR, GOOD);
    const [mine, theirs] = [await prepare(project, 'add a map'), await prepare(project, 'add a map', { user: 'b' })];
    expect([mine.personal.read().requests, theirs.personal.read().requests]).toEqual([2, 0]);
    expect([mine.tips.join().includes(full), theirs.tips.join().includes(full)]).toEqual([true, false]);
    expect(project.git('status', '--porcelain', '--ignored')).toBe('');
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 86_400_000 });
    expect(mine.personal.read().requests).toBe(0);
    vi.useRealTimers();
  });
});
