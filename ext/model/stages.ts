import { kindOf, STAGE_KINDS, type StageKind, usualStageId } from './vocabulary';
import { compareText, fold, slug, titleCase } from './words';

export interface Stage {
  id: string;
  name: string;
  kind: StageKind;
  limit: number | null;
  /** Runs when a person or a finished run moves a task in. */
  agent?: string;
  /** The agent waits until a person says so. */
  approval?: boolean;
  /** How another tool's settings write it. */
  spelling?: string;
  /** False for a column that exists only because a task names it. */
  listed: boolean;
}

export const DEFAULT_STAGE_IDS = ['todo', 'in-progress', 'review', 'done'];

export const isFinished = (kind: StageKind): boolean => kind === 'done' || kind === 'cancelled';

/** The id that a stage gets when no `board.yaml` gives it one. */
export const stageIdFor = (written: string): string => usualStageId(written) ?? (slug(written) || written);

export function stageNamed(id: string, written = id): Stage {
  const name =
    written === 'todo'
      ? 'To Do'
      : written === 'inprogress'
        ? 'In Progress'
        : written === written.toLowerCase()
          ? titleCase(written)
          : written;
  return { id, name, kind: kindOf(written)?.meaning ?? 'active', limit: null, listed: true };
}

/** By id or name, and failing that by synonym, so a board may have both `open` and `todo`. */
export function findStage(stages: readonly Stage[], written: string): Stage | undefined {
  const folded = fold(written);
  const usual = usualStageId(written);
  return (
    stages.find((stage) => fold(stage.id) === folded) ??
    stages.find((stage) => fold(stage.name) === folded) ??
    stages.find(
      (stage) => stage.id === stageIdFor(written) || (usual !== undefined && usualStageId(stage.id) === usual),
    )
  );
}

/** Where a stage comes in the usual flow of work. An unknown name goes last among its kind. */
const flowPosition = (stage: Stage): number => STAGE_KINDS.indexOf(stage.kind) * 100 + (kindOf(stage.id)?.place ?? 99);

/** The listed stages in their order, with each other one before the first stage that follows it in the usual flow. */
export function arrangeStages(listed: readonly Stage[], found: readonly Stage[]): Stage[] {
  const waiting = found
    .map((stage) => ({ stage, position: flowPosition(stage) }))
    .sort((a, b) => b.position - a.position || compareText(b.stage.id, a.stage.id));
  const takeBefore = (position: number): Stage[] =>
    waiting
      .splice(waiting.findLastIndex((other) => other.position >= position) + 1)
      .reverse()
      .map(({ stage }) => stage);
  return [
    ...listed.flatMap((stage) => [...takeBefore(flowPosition(stage)), stage]),
    ...takeBefore(Number.POSITIVE_INFINITY),
  ];
}

/** Finished work only ever grows, so the board-wide limit is not about it. */
export const limitOf = (stage: Stage, boardWide: number | null): number | null =>
  stage.limit ?? (isFinished(stage.kind) ? null : boardWide);
