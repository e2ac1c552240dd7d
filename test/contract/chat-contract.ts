import { describe, expect, test } from 'vitest';
import { type ScriptedModel, toolCall } from '../support/model';
import type { Driver } from './contract';

/** A user of the chat on one backend. */
export interface ChatDriver extends Pick<Driver, 'project' | 'model' | 'shown' | 'answer'> {
  newThread(): Promise<void>;
  /** Does not wait for the answer. */
  say(message: string): Promise<void>;
  /** Waits until the next message can be sent. */
  answered(): Promise<unknown>;
  stopAnswer(): Promise<void>;
  summarise(): Promise<unknown>;
}

const PATIENT = { timeout: 60_000 };

/** What the chat must do on every backend. */
export function chatContract(driver: () => ChatDriver) {
  const entries = async () => (await driver().project.call('getThread', { id: 'last' })).entries;
  const contents = async () => (await entries()).map(({ content }) => content);
  const sent = () => JSON.stringify(driver().model.requests.map(({ system, messages }) => [system, messages]));

  async function say(message: string, ...steps: Parameters<ScriptedModel['script']>) {
    driver().model.script(...steps);
    await driver().say(message);
  }

  async function endsWith(text: string) {
    await expect.poll(async () => (await contents()).at(-1), PATIENT).toContain(text);
    await driver().answered();
  }

  describe('the chat', () => {
    test('sends a mention, asks before each write, and remembers its tool calls until it is summarised', async () => {
      const { project, model, answer, newThread, summarise } = driver();
      await newThread();
      await say(
        'Look at #README.md and write two files',
        toolCall('readFile', { path: '.env' }),
        toolCall('writeFile', { path: 'first.txt', content: 'One' }, 'Writing.'),
        toolCall('writeFile', { path: 'second.txt', content: 'Two' }),
        'Only one.',
      );
      expect(await answer()).toContain('+One');
      await expect.poll(() => model.requests.length, PATIENT).toBe(3);
      expect(await answer('One will do')).toContain('+Two');
      await endsWith('Only one.');
      expect(model.requests[0].last).toMatch(
        /File README.md:\n```md\n# Shop\n```\n\nLook at #README.md and write two files/,
      );
      expect([project.has('../first.txt'), project.has('../second.txt')]).toEqual([true, false]);
      expect((await entries()).map(({ role, outcome }) => outcome ?? role).join(' ')).toBe(
        'user assistant refused assistant done assistant rejected assistant',
      );

      await say('What did you do?', 'I wrote one.');
      await endsWith('I wrote one.');
      expect(sent()).toMatch(/# Shop.*withheld.*Wrote first.txt.*One will do.*Only one.*What did you do/);
      expect(sent()).not.toContain('correct-horse');

      model.script('A file was written.');
      await summarise();
      await endsWith('A file was written.');
      expect(model.requests[0].tools).toEqual([]);
      await say('Go on', 'Next.');
      await endsWith('Next.');
      expect(sent()).toMatch(/A file was written.*What did you do.*Go on/);
      expect(sent()).not.toContain('One will do');
    });

    test('keeps an answer that was stopped, notes a failure, and goes on after both', async () => {
      const { model, shown, stopAnswer, newThread } = driver();
      await newThread();
      await say('Begin', { text: 'Some early words', ending: 'hang' });
      await expect.poll(shown, PATIENT).toContain('Some early words');
      await stopAnswer();
      await endsWith('Stopped.');
      await say('Again', ...Array(20).fill({ status: 400, error: 'The model is retired' }));
      await endsWith('The model is retired');
      await say('Once more', 'At last.');
      await endsWith('At last.');
      expect([model.requests.length, sent()]).toEqual([
        1,
        expect.stringMatching(/Begin.*Some early words.*Again.*Once more/),
      ]);
      expect(sent()).not.toContain('retired');
    });
  });
}
