import { expect, test } from 'vitest';
import type { RunState } from '../../ext/model/agents/run';
import { isAlive, nodeCommand } from '../support/agents';
import { type ScriptedModel, toolCall } from '../support/model';
import type { Project } from '../support/project';

/** A user of one backend, through whichever interface offers it. */
export interface Driver {
  project: Project;
  model: ScriptedModel;
  /** VS Code 1.114 does not pass a cancellation on to a provider that has begun to answer. */
  keepsStreamOpen?: boolean;
  start(id: string): Promise<void>;
  /** The answer's text as shown so far. */
  shown(): Promise<string>;
  /** Waits for a question, answers it, and gives its text. */
  answer(reason?: string): Promise<string>;
  stop(id: string): Promise<void>;
}

export const LONG_FILE = {
  'long.txt': Array.from({ length: 4000 }, (_, index) => `line ${index} "quoted"\t\n`).join(''),
};

/** What every backend must do. */
export function backendContract(driver: () => Driver) {
  async function started(...steps: Parameters<ScriptedModel['script']>) {
    const { project, model, start } = driver();
    const { id } = await project.call('add', { title: expect.getState().currentTestName.split('> ').at(-1) });
    model.script(...steps);
    await start(id);
    const run = async (): Promise<RunState> => (await project.call('runs')).find((each) => each.id === id);
    const ended = async (state: string) => {
      await expect.poll(async () => (await run())?.state, { timeout: 60_000 }).toMatch(/done|failed|stopped/);
      const { branch, log, ...rest } = await run();
      expect(rest).toMatchObject({ state });
      const files = project.git('diff', '--name-only', `main...${branch}`).split('\n');
      return {
        ...rest,
        branch,
        code: files.filter((path) => !path.startsWith('.tasks/')),
        log: project.git('show', `${branch}:.tasks/${log}`),
      };
    };
    return { ...driver(), id, ended };
  }

  test('streams text, and stops in the middle of it', async () => {
    const { shown, stop, id, ended, model } = await started({ text: 'The first words', ending: 'hang' });
    await expect.poll(shown, { timeout: 60_000 }).toContain('The first words');
    await stop(id);
    expect((await ended('stopped')).log).toContain('> The first words');
    if (!driver().keepsStreamOpen) await expect.poll(() => model.open).toBe(0);
  });

  test('runs an approved call', async () => {
    const { answer, ended, model, project } = await started(
      toolCall('writeFile', { path: 'src/tax.js', content: 'export const tax = 0.2;\n' }),
      'Added the tax.',
    );
    expect(await answer()).toContain('+export const tax = 0.2;');
    const { branch, code, log } = await ended('done');
    expect([code, project.git('show', `${branch}:src/tax.js`)]).toEqual([['src/tax.js'], 'export const tax = 0.2;']);
    expect(model.requests[1].last).toContain('Wrote src/tax.js');
    expect(log).toContain('`Create src/tax.js`: done');
  });

  test('gives the model all of a tool result that we record, and a long file in parts', async () => {
    const { ended, model, project, id } = await started(toolCall('readFile', { path: 'long.txt' }));
    await ended('done');
    const { content } = (await project.call('transcript', { id })).entries.find(
      ({ message }) => message?.role === 'tool',
    ).message;
    const lines = (text: string) => text.match(/line \d+|startLine \d+/g);
    expect(content).toMatch(/^line 0 [\s\S]*Go on with startLine \d+\.\]$/);
    expect(lines(model.requests[1].last)).toEqual(lines(content));
  });

  test('tells the model why a call was rejected', async () => {
    const { answer, ended, model } = await started(
      toolCall('writeFile', { path: 'src/tax.js', content: 'x' }),
      'I left it.',
    );
    await answer('Taxes are out of scope');
    expect((await ended('done')).code).toEqual([]);
    expect(model.requests[1].last).toContain('Taxes are out of scope');
  });

  test('refuses to read .env, also through a tool of its own', async () => {
    const secret = `${driver().project.root}/.env`;
    const { ended, model } = await started(
      toolCall('readFile', { path: '.env' }),
      toolCall('readFile', { path: secret }),
      {
        calls: [
          { name: 'Read', args: { file_path: secret } },
          { name: 'read_files', args: { files: [{ path: secret }] } },
        ],
      },
      'It is withheld.',
    );
    await ended('done');
    expect(model.requests[1].last).toContain('withheld');
    expect(model.requests[2].last).toContain('outside the project');
    expect(JSON.stringify(model.requests)).not.toContain('correct-horse');
    expect(
      model.requests[0].tools.filter((name) => !/^(mcp__agentboard__|agentboard__)?[a-z]+([A-Z][a-z]+)*$/.test(name)),
    ).toEqual([]);
  });

  test('ends a command with all that it started', async () => {
    const pids = `${driver().project.root}.pids`;
    const script = `const child = require('child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 999)'], { detached: true, stdio: 'ignore' }); require('fs').writeFileSync('${pids}', process.pid + ' ' + child.pid)`;
    const { answer, stop, id, ended, project } = await started(
      toolCall('runCommand', { command: nodeCommand(script) }),
    );
    expect(await answer()).toContain('detached: true');
    const read = () => project.read('../../shop.pids').split(' ').map(Number);
    await expect.poll(() => read().map(isAlive)).toEqual([true, true]);
    await stop(id);
    await ended('stopped');
    await expect.poll(() => read().map(isAlive)).toEqual([false, false]);
  });

  test('reports a failure, and keeps the log', async () => {
    // Claude tries a refused request again without one feature after another.
    const refusals = Array(20).fill({ status: 400, error: 'The model is retired' });
    const { ended } = await started(...refusals);
    const { text, log } = await ended('failed');
    expect(text).toContain('The model is retired');
    expect(log).toContain('state: failed');
  });
}
