import { afterAll, beforeAll, expect, test } from 'vitest';
import { ScriptedModel, toolCall } from '../support/model';
import { LOGIN_PLAN } from '../support/planning';
import { Project } from '../support/project';

let model: ScriptedModel;
let project: Project;

beforeAll(async () => {
  model = await ScriptedModel.start();
  Object.assign(process.env, model.env);
  project = new Project({});
  project.cli(['trust', 'lm-studio']);
  await project.call('acceptPlan', { proposal: LOGIN_PLAN });
});
afterAll(() => model.stop());

test('@sprint-master creates and fills a sprint with one approval, and @retro starts from its facts', async () => {
  const questions = [];
  const ask = async (question) => questions.push(question) && { decision: 'once' };
  const chat = (message: string) => project.call('chat', { message, backend: 'lm-studio' }, { ask });
  model.script(
    toolCall('listSprints', {}),
    toolCall('createSprint', { goal: 'Sign in', tasks: ['TASK-1', 'TASK-2'], start: true }),
    'Planned.',
  );
  await chat('@sprint-master Plan the first sprint');
  expect(questions).toMatchObject([{ kind: 'write', detail: expect.stringContaining('TASK-2') }]);
  expect(await project.ids({ filter: 'sprint:current' })).toEqual(['TASK-1', 'TASK-2']);

  await project.call('move', { id: '1', stage: 'done' });
  await project.call('completeSprint');
  model.script('What held up TASK-2?');
  await chat('@retro Look back');
  expect(model.requests[0].system).toMatch(/Planned: 8 points.*Velocity: 3 points.*Carried over\n\n- TASK-2/s);
});
