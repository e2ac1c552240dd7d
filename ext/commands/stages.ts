import * as z from 'zod/mini';
import type { Board } from '../model/board';
import { BoardError } from '../model/errors';
import { listStages, orderStages, setStageFields, unlistStage } from '../model/settings-write';
import { findStage, type Stage, stageNamed } from '../model/stages';
import { STAGE_KINDS } from '../model/vocabulary';
import { fold, plural, slug } from '../model/words';
import { type Context, change, defineCommand, described, optional } from './command';
import { singleLine } from './task-fields';

const stageRef = described(z.string(), "A stage's id or name");
const STAGE_FIELDS = {
  kind: optional(z.enum(STAGE_KINDS), 'What the stage means to the rules (default: from its name)'),
  limit: optional(z.int().check(z.minimum(0)), 'The count above which the stage warns; 0 for none'),
  position: optional(z.int().check(z.minimum(1)), 'Its place among the columns, from 1'),
};

function checkedName(board: Board, name: string, self?: Stage): string {
  const line = singleLine(name, "A stage's name");
  const taken = board.stages.find(
    (stage) => stage !== self && [stage.id, stage.name].some((known) => fold(known) === fold(line)),
  );
  if (taken) throw new BoardError('invalid', `There is already a stage "${taken.name}".`);
  return line;
}

/** Lists the stage in `board.yaml`, at `position` if one is given, and then applies `edit`. */
async function writeStage(
  context: Context,
  label: string,
  position: number | undefined,
  plan: (board: Board) => [Stage, (text: string) => string],
): Promise<Stage> {
  const { result } = await change(context, label, (transaction) => {
    const { stages } = transaction.board;
    const [stage, edit] = plan(transaction.board);
    const others = stages.filter((other) => other !== stage);
    const finished = others.findIndex((other) => STAGE_KINDS.indexOf(other.kind) > STAGE_KINDS.indexOf(stage.kind));
    const usual = stages.includes(stage) ? stages.indexOf(stage) : finished < 0 ? others.length : finished;
    const order = others.toSpliced(position === undefined ? usual : position - 1, 0, stage);
    context.store.settings.edit(transaction, (text) =>
      edit(orderStages(listStages(text, stages, position === undefined ? [stage] : order), order)),
    );
    return stage;
  });
  return findStage((await context.store.read()).stages, result.spelling ?? result.id) as Stage;
}

export const stages = defineCommand({
  summary: "The board's stages, in order",
  effect: 'read',
  input: {},
  run: async (_, { store }) => (await store.read()).stages,
});

export const addStage = defineCommand({
  summary: 'Add a stage',
  effect: 'write',
  input: { name: described(z.string(), "The column's title"), ...STAGE_FIELDS },
  run: ({ name, kind, limit, position }, context) =>
    writeStage(context, 'add stage', position, (board) => {
      const title = checkedName(board, name);
      const id = slug(title);
      const usual = stageNamed(id && !board.stages.some((stage) => fold(stage.id) === fold(id)) ? id : title, title);
      return [{ ...usual, kind: kind ?? usual.kind, limit: limit || null }, (text) => text];
    }),
});

export const editStage = defineCommand({
  summary: 'Rename, limit or reorder a stage. Its id stays, so no task file changes',
  effect: 'write',
  input: { stage: stageRef, name: optional(z.string(), "The column's title"), ...STAGE_FIELDS },
  run: ({ stage: ref, name, kind, limit, position }, context) =>
    writeStage(context, 'edit stage', position, (board) => {
      const stage = board.resolveStage(ref);
      const fields = {
        name: name === undefined ? undefined : checkedName(board, name, stage),
        kind,
        limit: limit === 0 ? null : limit,
      };
      return [stage, (text) => setStageFields(text, stage, fields)];
    }),
});

export const removeStage = defineCommand({
  summary: 'Remove an empty stage',
  effect: 'write',
  input: { stage: stageRef },
  async run({ stage: ref }, context): Promise<Stage[]> {
    await change(context, 'remove stage', (transaction) => {
      const stage = transaction.board.resolveStage(ref);
      const count = transaction.board.column(stage).length;
      if (count > 0)
        throw new BoardError('invalid', `${stage.name} holds ${plural(count, 'task')}. Move or archive them first.`);
      if (transaction.board.settings.stages.length === 1)
        throw new BoardError('invalid', 'A board needs at least one stage.');
      context.store.settings.edit(transaction, (text) =>
        unlistStage(listStages(text, transaction.board.stages, []), stage),
      );
    });
    return (await context.store.read()).stages;
  },
});
