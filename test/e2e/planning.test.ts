import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { card, lacks, seriousFindings } from '../support/browser';
import { ScriptedModel } from '../support/model';
import { filesOf, LOGIN_PLAN } from '../support/planning';
import { Project } from '../support/project';
import { startVsCode } from '../support/vscode';

describe.skipIf(lacks('chromium', 'code-server'))('planning in VS Code', () => {
  let model: ScriptedModel;
  let code: Awaited<ReturnType<typeof startVsCode>>;

  beforeAll(async () => {
    model = await ScriptedModel.start();
    code = await startVsCode({ model });
  });
  afterAll(async () => {
    await code?.stop();
    model.stop();
  });

  test('from a requirement to a plan, a sprint, finished tasks, velocity and a retrospective', async () => {
    const project = new Project({ 'board.yaml': 'backends:\n  default: lm-studio\n' }).commitAll();
    project.cli(['trust', 'lm-studio']);
    const window = await code.open(project.root);
    let tab = await window.tab();
    const press = (name: string) => tab.getByRole('button', { name, exact: true }).click();
    const shows = (text: string) => tab.getByText(text).first().waitFor();
    const expectAccessible = async () => expect(await seriousFindings(tab)).toEqual([]);

    model.script('I would start with the database.', `Here you are:\n${JSON.stringify(LOGIN_PLAN)}\nGood luck!`);
    await window.run('Agent Board: Plan a Requirement');
    await tab.getByLabel('Requirement').fill('People can sign in');
    await press('Propose tasks');
    await shows('Proposal: 4 tasks, 11 points');
    await press('Leave out task 4');
    await tab.getByLabel('Task 3', { exact: true }).getByLabel('Title').fill('Throttle logins');
    await tab.getByLabel('Task 1', { exact: true }).getByLabel('Points').fill('8');
    await window.page.keyboard.press('Tab');
    await expectAccessible();
    const reloaded = window.page.waitForEvent('framedetached');
    await window.run('Developer: Reload Webviews');
    await reloaded;
    const fresh = window.page.frameLocator('iframe.webview').frameLocator('#active-frame');
    await fresh.getByText('Proposal: 3 tasks, 15 points').waitFor();
    expect(Object.keys(filesOf(project))).toEqual(['board.yaml']);
    await fresh.getByRole('button', { name: 'Accept', exact: true }).click();
    tab = await window.tab();
    await shows('0 of 15 points done');
    expect(await card(tab, 'TASK-3').getAttribute('title')).toBe(
      'TASK-3 Throttle logins. Blocked by TASK-2. On the critical path',
    );
    await expectAccessible();

    await press('Sprints');
    await press('New sprint');
    await tab.getByLabel('Goal').fill('Login works');
    await press('Create');
    await card(tab, 'TASK-2').dragTo(tab.getByLabel('In the sprint'));
    await tab.getByLabel('Waits for TASK-1, outside the sprint').waitFor();
    await press('Add TASK-1 to the sprint');
    await shows('13 points committed');
    await window.page.keyboard.press('Control+z');
    await shows('5 points committed');
    await press('Add TASK-1 to the sprint');
    await card(tab, 'TASK-3').getByText('Throttle').click();
    await tab.locator('.detail').getByLabel('Sprint').selectOption('sprint-1');
    await shows('15 points committed');
    await expectAccessible();
    await press('Start sprint');
    await shows('Day 1 of 14');
    for (const id of ['TASK-1', 'TASK-2']) {
      await card(tab, id).locator('.task-name').click();
      await tab.locator('.detail h2', { hasText: id }).waitFor();
      await tab.locator('.detail').getByLabel('Stage').selectOption('done');
    }
    await shows('13 of 15 points done');
    await press('Close (Esc)');
    await press('Board');
    await tab.getByLabel('Filter and search').fill('sprint:current is:open');
    await expect
      .poll(() => tab.locator('[data-task-id]').allTextContents())
      .toEqual([expect.stringContaining('TASK-3')]);

    await press('Sprints');
    await press('Complete sprint');
    await tab.getByRole('combobox', { name: 'Move to' }).selectOption('next');
    await press('Complete');
    await shows('Velocity 13, of 15 planned');
    for (const [list, text] of [
      ['Went well', 'Small tasks'],
      ['Action items', 'Review before noon'],
    ]) {
      await tab.getByRole('textbox', { name: `Add to ${list}` }).fill(text);
      await window.page.keyboard.press('Enter');
      await tab.getByLabel(`Remove "${text}"`).waitFor();
    }
    await press('Make a task');
    await tab.getByRole('button', { name: 'TASK-4' }).waitFor();
    await expectAccessible();
    expect(project.read('sprints/sprint-1.md')).toMatch(
      /velocity: 13\n.*- Small tasks\n.*- \[ \] Review before noon → TASK-4\n/s,
    );
    expect(await project.ids({ filter: 'sprint:sprint-2' })).toEqual(['TASK-3']);

    await press('Insights');
    const velocity = tab.getByRole('region', { name: 'Velocity' });
    await velocity.locator('.plot').hover();
    expect(await velocity.locator('.tooltip dd').allTextContents()).toEqual(['Sprint 1', '15', '13']);
    expect(await velocity.locator('tbody td').allTextContents()).toEqual(['15', '13']);
    await shows('History is too short for a forecast');
    await expectAccessible();
  });
});
