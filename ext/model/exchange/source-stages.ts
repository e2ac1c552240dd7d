import type { Board } from '../board';
import { DEFAULT_STAGE_IDS, findStage, isFinished, type Stage, stageIdFor, stageNamed } from '../stages';
import { kindOf } from '../vocabulary';
import type { Item, Source } from './item';

/** Finds each item's stage on the board, and makes those that the board lacks. */
export class StageMap {
  private readonly made: Stage[] = [];
  private readonly shown = new Set<Stage>();
  private readonly known = new Map<string, Stage>();

  constructor(
    private readonly board: Board,
    private readonly source: Source,
  ) {}

  /** The stages for `board.yaml` to list. One that only the archive uses needs no column, unless its name misleads. */
  get added(): Stage[] {
    return this.made.filter((stage) => this.shown.has(stage) || stage.kind !== stageNamed(stage.id).kind);
  }

  stageOf({ stage: written, stageKind, archived }: Item): Stage {
    if (written === undefined) return this.board.settings.stages[0] as Stage;
    const stage = this.known.get(written) ?? this.find(written, stageKind);
    this.known.set(written, stage);
    if (!archived) this.shown.add(stage);
    return stage;
  }

  private find(written: string, kind: Item['stageKind']): Stage {
    const { stages } = this.board;
    const isOwn = this.source.format === 'agent-board';
    const usual = stageNamed(isOwn ? written : stageIdFor(written), written);
    const declared = this.source.stages?.find(({ id }) => id === written);
    // A board that calls its last stage "Shipped" wants no "Done" beside it.
    const standIn =
      !isOwn && DEFAULT_STAGE_IDS.includes(usual.id) ? stages.find((stage) => stage.kind === usual.kind) : undefined;
    const present = findStage([...stages, ...this.made], written) ?? standIn;
    if (present) return present;
    // Where the source says that work is over, a name such as "Approved" does not overrule it.
    const byName =
      isOwn || (kind && isFinished(kind) && !isFinished(usual.kind)) ? undefined : kindOf(written)?.meaning;
    const stage = declared
      ? { ...declared, spelling: undefined, limit: isOwn ? declared.limit : null }
      : { ...usual, kind: byName ?? kind ?? usual.kind };
    this.made.push(stage);
    return stage;
  }
}
