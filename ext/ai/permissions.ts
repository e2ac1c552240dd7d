import { type Ask, PERMISSIONS, type Permission, type Question } from '../model/approval';
import { BoardError } from '../model/errors';
import { didYouMean } from '../model/words';

/** `--allow write,shell`, given once or several times. */
export function parsePermissions(words: readonly string[] = []): Permission[] {
  return words
    .flatMap((word) => word.toLowerCase().split(/[\s,]+/))
    .filter(Boolean)
    .map((word) => {
      const permission = PERMISSIONS.find((known) => known === word);
      if (permission) return permission;
      throw new BoardError(
        'usage',
        `"${word}" is not a permission.${didYouMean(word, PERMISSIONS)} Use ${PERMISSIONS.join(', ')}.`,
      );
    });
}

export interface Denial {
  outcome: 'rejected' | 'refused';
  /** For the model. */
  reason: string;
}

/** What a person has allowed for one run or chat turn. Nothing else can add to it. */
export class Permissions {
  /** Set once something was written without a person seeing it. */
  hasUnseenWrites = false;
  private readonly allowed: Set<Question['kind']>;

  constructor(
    allowed: readonly Permission[],
    private readonly ask: Ask | undefined,
    private readonly owner?: string,
  ) {
    this.allowed = new Set(allowed);
  }

  /** Gives nothing if it may go ahead. */
  async denial(question: Question, signal?: AbortSignal): Promise<Denial | undefined> {
    const { kind } = question;
    if (this.allowed.has(kind)) {
      this.hasUnseenWrites ||= kind !== 'fetch';
      return undefined;
    }
    if (!this.ask)
      return {
        outcome: 'refused',
        reason: `This needs the "${kind}" permission, and nobody is here to approve it. The user can give it with --allow ${kind}.`,
      };
    const { decision, reason } = await this.ask({ ...question, owner: this.owner }, signal);
    if (decision === 'run') this.allowed.add(kind);
    if (decision === 'run' || decision === 'once') return undefined;
    return {
      outcome: 'rejected',
      reason: `The user rejected this.${reason?.trim() ? ` Their reason: ${reason.trim()}` : ''}`,
    };
  }
}
