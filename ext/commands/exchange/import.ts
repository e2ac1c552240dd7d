import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { BoardError } from '../../model/errors';
import { nameOf, type Source } from '../../model/exchange/item';
import { DATE_ORDERS } from '../../model/exchange/source-dates';
import type { ImportResult } from '../../model/exchange/summary';
import { SETTINGS_FILE } from '../../model/settings';
import { listStages, newSettings, orderStages } from '../../model/settings-write';
import { arrangeStages } from '../../model/stages';
import { readSource } from '../../store/import-source';
import { readPlanning } from '../../store/planning';
import { Transaction } from '../../store/transaction';
import { type Context, defineCommand, described, optional } from '../command';
import { type Created, createTasks } from '../create-tasks';
import { init } from '../init';
import { addPlan } from '../planning/plans';
import { addSprint } from '../planning/sprints';
import { type ImportPlan, planImport } from './import-plan';

/** An exported board's other files go where there is none. Its settings also replace those that `init` wrote. */
function addFiles(transaction: Transaction, files: Record<string, string>): void {
  const { settings, stages, tasks } = transaction.board;
  const isUntouched =
    tasks.length === 0 && transaction.read(SETTINGS_FILE) === newSettings(settings.name ?? '', stages);
  for (const [path, text] of Object.entries(files))
    if (!transaction.exists(path) || (path === SETTINGS_FILE && isUntouched)) transaction.write(path, text);
}

async function write(
  transaction: Transaction,
  { store }: Context,
  source: Source,
  plan: ImportPlan,
): Promise<Created[]> {
  if (plan.drafts.size === 0) return [];
  if (plan.keepsIds) addFiles(transaction, source.files ?? {});
  const { added } = plan.stages;
  if (added.length > 0 && !transaction.changes.some(({ path }) => path === SETTINGS_FILE)) {
    const { stages, settings } = transaction.board;
    const blank = newSettings(settings.name ?? store.location.defaultName, stages);
    store.settings.edit(transaction, (text) =>
      orderStages(listStages(text || blank, stages, added), arrangeStages(stages, added)),
    );
  }
  const drafts = [...plan.drafts.values()];
  const planning = readPlanning(store.location, transaction.board);
  for (const { name, ...values } of plan.sprints) addSprint(transaction, planning, name, values);
  if (source.plan) {
    const { title, goal } = source.plan;
    const id = planning.plans.named(title)?.id ?? addPlan(transaction, planning, title, goal);
    for (const { carried } of drafts) if (carried?.edit.set) carried.edit.set.plan ??= id;
  }
  return createTasks(transaction, store.location, drafts);
}

function readNamed(path: string, { store }: Context): Source {
  const source = readSource(resolve(path), store.location);
  // A list with nothing in it is no mistake, but a folder or a page without tasks is the wrong one.
  const isEmptyList =
    source.items.length + source.skipped.length === 0 && !['markdown', 'checklist'].includes(source.format);
  if (isEmptyList || source.items.some(({ title }) => title)) return source;
  const [first] = source.skipped;
  throw new BoardError('invalid', `No task with a title was found.${first ? ` ${first.source}: ${first.reason}` : ''}`);
}

export const importTasks = defineCommand({
  summary: 'Import tasks from another tool. Those that an earlier import made are skipped',
  effect: 'write',
  isLong: true,
  input: {
    path: described(z.string(), 'A folder of Markdown tasks, or a JSON, JSON Lines, CSV or checklist file'),
    dryRun: optional(z.boolean(), 'Show what would be imported, and write nothing'),
    dateOrder: optional(z.enum(DATE_ORDERS), 'How to read a date such as 03/04/2027: dmy or mdy'),
  },
  cli: { positional: ['path'], examples: ['import TODO.md --dry-run', 'import TODO.md'] },
  async run({ path, dryRun = false, dateOrder }, context): Promise<ImportResult> {
    const { store, signal, emit } = context;
    const work = async (transaction: Transaction, source: Source): Promise<ImportResult> => {
      transaction.onProgress = (text, done, total): void => {
        if (signal?.aborted) throw new BoardError('invalid', 'It was cancelled.');
        emit?.({ type: 'progress', text, done, total });
      };
      const plan = planImport(transaction, store, source, dateOrder);
      await transaction.advance('Preparing', 0, plan.drafts.size);
      const created = dryRun ? [] : await write(transaction, context, source, plan);
      const tasks = [...plan.drafts].map(([item, { title, carried }], index) => ({
        id: created[index]?.id ?? null,
        source: item.id ?? nameOf(item),
        title,
        stage: carried?.stage.id ?? '',
      }));
      const newStages = plan.stages.added.map(({ name }) => name);
      return {
        imported: tasks.length,
        skipped: plan.skipped,
        format: source.format,
        dryRun,
        tasks,
        newStages,
        newSprints: plan.sprints.map(({ name }) => name),
        warnings: plan.warnings,
      };
    };

    try {
      emit?.({ type: 'progress', text: 'Reading' });
      const source = readNamed(path, context);
      if (dryRun) return await work(new Transaction(await store.refresh(), store.location), source);
      const isNew = !store.exists;
      const { result, changes } = await store.change((transaction) => work(transaction, source), { creates: true });
      context.history?.record({ label: 'import', changes });
      if (isNew) await init.run({}, context);
      return result;
    } catch (error) {
      if (error instanceof Error) error.message = `Nothing was imported from ${path}. ${error.message}`;
      throw error;
    }
  },
});
