import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseMarkdown } from '../../ext/model/chat/parse-markdown';
import { chatProject } from '../support/chat';
import { useModel } from '../support/use-model';

const model = useModel();

test('a thread stops short of its limit, and one past it hides no other and can be deleted', async () => {
  const project = chatProject();
  const { thread } = await project.call('chat', { message: 'Hello' });
  const file = join(project.folder, `local/threads/${thread}.jsonl`);
  truncateSync(file, 256 * 1024 ** 2 - 10);
  await expect(project.call('chat', { message: 'More', thread })).rejects.toThrow('Start a new one');
  expect((await project.call('getThread', { id: thread })).entries[0].content).toBe('Hello');

  truncateSync(file, 2 ** 29);
  await project.call('chat', { message: 'Another' });
  expect((await project.call('threads')).map(({ title }) => title)).toEqual(['Another', thread]);
  await project.call('deleteThread', { id: thread });
  expect(await project.call('threads')).toHaveLength(1);
});

test('a message over 1 MB is refused before it is read for mentions', async () => {
  await expect(chatProject().call('chat', { message: '#a '.repeat(4e5) })).rejects.toThrow('1 MB at most');
});

test("the values of an attached .env stay out of the thread's log", async () => {
  const project = chatProject();
  model.script('It is hidden-value.');
  await project.call('chat', { message: 'What is in #src/cart/.env' });
  const { log } = await project.call('attachThread', { id: 'last', task: '7' });
  expect(project.read(log)).toContain('It is [redacted].');
});

test("a clone's link to a secret does not hand it over, however it is named", async () => {
  const project = chatProject();
  symlinkSync('cart/.env', join(project.root, 'src/notes.txt'));
  symlinkSync('login.ts', join(project.root, 'src/alias.ts'));
  const attach = [{ kind: 'file', name: 'src/notes.txt' }];
  for (const fields of [{ message: '#src/notes.txt' }, { message: '@notes.txt' }, { message: 'See', attach }])
    await expect(project.call('chat', fields)).rejects.toThrow('leads to src/cart/.env');
  await project.call('chat', { message: '#src/alias.ts' });
  expect(model.requests.map(({ last }) => last)).toEqual([expect.stringContaining('user.ok')]);
});

test('Markdown that would hold the page is left plain, and a long document is not', () => {
  for (const unit of ['a\n=\n', '> a\n\n', '~a', '`a', 'a few words]'])
    expect(parseMarkdown(unit.repeat(11_000))).toBeUndefined();
  const section = '## A title\n\nSome **words** and `code`, with a [link](a.md).\n\n- One\n- Two\n\n';
  expect(parseMarkdown(section.repeat(300)).children).toHaveLength(900);
});
