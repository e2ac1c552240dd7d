import { afterAll, beforeAll, expect, test } from 'vitest';
import { askCoached } from '../../ext/commands/coach/ask';
import { ScriptedModel } from '../support/model';
import { GOOD, POOR, prepare, REQUEST, shop } from './shop';

let model: ScriptedModel;
beforeAll(async () => {
  model = await ScriptedModel.start();
  Object.assign(process.env, model.env);
});
afterAll(() => model.stop());

test('a small window loses earlier turns and then the least relevant code, and says so', async () => {
  model.models = [{ id: 'small', context: 370 }];
  model.script('It is in the form.');
  const turn = await prepare(
    shop({ 'src/rooms.ts': `// booking\n${'rooms.push(1);\n'.repeat(50)}` }),
    'where is a booking saved?',
  );
  const history = ['user', 'assistant'].map((role) => ({ role, content: 'earlier '.repeat(100) }));
  const [sendings, streamed] = [[], []];
  const context = { store: turn.store, ask: async () => ({ decision: 'once' }) };
  const watch = { onSend: (sending) => sendings.push(sending), onText: (text) => streamed.push(text) };
  await askCoached(context, turn, { history, isRouted: true, ...watch });
  expect(sendings[0].leftOut.map(({ path }) => path)).toContain('src/rooms.ts');
  expect(model.requests[0].messages).toEqual(sendings[0].messages);
  expect(model.requests[0].messages).toEqual([{ role: 'user', content: expect.stringContaining('saveBooking') }]);
  expect([model.requests[0].system, streamed.join('')]).toEqual(['', 'It is in the form.']);
});

test('chat --coach routes by the environment, retries, and gives the better answer', async () => {
  model.models = ['coder-1b', 'coder-14b', 'coder-70b'].map((id) => ({ id, context: 32_768 }));
  model.script(POOR, GOOD);
  const env = { ...model.env, AGENT_BOARD_STANDARD_MODEL: 'coder-70b' };
  const { stdout } = await shop().cliAsync(['chat', REQUEST, '--coach', '--backend', 'lm-studio', '--json'], env);
  const { reply, context } = JSON.parse(stdout);
  expect(reply).toBe(GOOD);
  expect(context.filter(({ kind }) => kind === 'snippet')).toHaveLength(4);
  expect(model.requests.map((request) => request.model)).toEqual(['coder-70b', 'coder-70b']);
});
