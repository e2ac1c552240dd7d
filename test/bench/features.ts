import { cpSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ScriptedModel } from '../support/model';
import { Project } from '../support/project';
import { writeFiles } from '../support/scratch';
import { INTERFACES, type Way } from './interfaces';
import { makeBoard } from './make-board';
import { visitScreens } from './screens';
import { median, printHead, printRow } from './timing';
import { workOneWeek } from './week';

const WEEKS = 3;
const WITH_RESULT = ['add', 'createPlan', 'createSprint'];

function copyOf(folder: string) {
  const project = new Project();
  cpSync(folder, project.folder, { recursive: true });
  return project;
}

/** The median time of each feature that the interface offers, after a week that warms the caches. */
async function timeWeeks(way: Way, project: Project, model: ScriptedModel) {
  const times = new Map<string, number[]>();
  const record = (label: string, ms: number) => times.set(label, [...(times.get(label) ?? []), ms]);
  await way.frame?.locator('[data-task-id]').first().waitFor();
  for (let week = 0; week <= WEEKS; week++) {
    await workOneWeek(
      async (label, message) => {
        const sent = await way.send(message, WITH_RESULT.includes(message.type));
        if (sent && label) record(label, sent.ms);
        // A person does not act in the frame in which the last answer came.
        if (way.frame) await sleep(60);
        return sent?.result;
      },
      `${week}`,
      project,
      model,
    );
    if (way.frame) await visitScreens(way.frame, record);
  }
  return new Map([...times].map(([label, all]) => [label, median(all.slice(1))]));
}

/** Every feature through every interface: on generated boards of each size, or on copies of `folders`. */
export async function benchFeatures(sizes: number[], seed: number, folders: string[], only?: string) {
  const boards =
    folders.length > 0
      ? folders.map((folder) => [basename(dirname(resolve(folder))), () => copyOf(folder)] as const)
      : sizes.map((size) => [`${size}`, () => new Project(undefined, makeBoard(size, 'ours', seed))] as const);
  const model = await ScriptedModel.start();
  const names = Object.keys(INTERFACES).filter((name) => !only || only.split(',').includes(name));
  const columns: Map<string, number>[][] = [];
  for (const name of names) {
    columns.push([]);
    for (const [, make] of boards) {
      const project = make();
      writeFiles(project.root, { 'src/cart.js': 'export const total = (items) => 0;\n' });
      project.commitAll().cli(['trust', 'lm-studio']);
      const way = await INTERFACES[name](project, model);
      columns.at(-1).push(await timeWeeks(way, project, model).finally(way.close));
    }
  }
  model.stop();

  printHead(`Median ms at ${boards.map(([name]) => name).join(' / ')}`, 'Feature', ...names);
  for (const label of new Set(columns.flatMap(([times]) => [...times.keys()])))
    printRow(label, ...columns.map((all) => all.flatMap((times) => times.get(label)?.toFixed(0) ?? []).join(' / ')));
}
