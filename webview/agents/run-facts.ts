import { html, nothing } from 'lit';
import { isLive, type RunPhase, type RunState } from '../../ext/model/agents/run';
import { openTask } from '../state/actions';
import { type Card, cards } from '../state/cards';
import { view } from '../state/view';
import { fact, icon, linkButton, notice } from '../ui/controls';
import { isAsking, mayRun, runCard, runsById } from './run-state';

const LOOKS: Record<RunPhase, [kind: string, icon: string]> = {
  pending: ['warning', 'debug-pause'],
  waiting: ['', 'history'],
  queued: ['', 'history'],
  running: ['current', 'loading codicon-modifier-spin'],
  done: ['complete', 'pass'],
  failed: ['error', 'error'],
  stopped: ['', 'debug-stop'],
  interrupted: ['error', 'debug-disconnect'],
};

/** A run in a few words, with its look. */
export function runLook(run: RunState): [kind: string, icon: string, text: string] {
  if (isAsking(run.id)) return ['warning', 'bell-dot', 'Needs your approval'];
  if (run.state === 'done' && run.verify === 'skipped')
    return ['warning', 'unverified', `${run.agent} has finished, not verified`];
  const words: Partial<Record<RunPhase, string>> = {
    pending: `${run.next?.agent} waits for you`,
    done: `${run.agent} has finished`,
    failed: `${run.agent} failed`,
    stopped: `${run.agent} was stopped`,
    interrupted: `${run.agent} was interrupted`,
    running: `${run.agent}: ${run.text}`,
  };
  return [...LOOKS[run.state], words[run.state] ?? run.text];
}

/** It takes the place of the card's other facts for as long as the run is news. */
export function runFact(card: Card): unknown {
  const run = runsById().get(card.id);
  if (!run || run.isDismissed || !(isLive(run) || cards.isOpen(card))) return undefined;
  const [kind, iconName, text] = runLook(run);
  return fact(`${kind} grows run`, iconName, text, text);
}

export function claimFact({ id }: Card): unknown {
  const claim = view.activity.claims.find((other) => other.id === id);
  return claim ? fact('current shrinks', 'pinned', claim.by, `Claimed by ${claim.by}`) : nothing;
}

/** For the mouse. A list's option may hold no control, so the keyboard has `r`. */
export function runButton(card: Card): unknown {
  if (!mayRun(card)) return nothing;
  const start = (event: Event): void => {
    event.stopPropagation();
    void runCard(card);
  };
  return html`<span class="card-run" aria-hidden="true" title="Run with an agent (r)" @click=${start} @dblclick=${(event: Event) => event.stopPropagation()}>${icon('play')}</span>`;
}

const MOST_PINNED = 4;

/** Its work is on a branch that is neither merged nor gone. */
function awaitsReview({ id, state, isSaved, isDismissed }: RunState): boolean {
  const branch = view.git?.branches[cards.withId(id)?.path ?? ''];
  return state === 'done' && !isDismissed && Boolean(isSaved && branch && !branch.isMerged);
}

/** Runs that need the user, pinned above the board. */
export function runNotices(): unknown {
  const { runs, questions } = view.activity;
  const needy = runs.flatMap((run) => {
    const question = questions.find(({ owner }) => owner === run.id);
    const hasGoneWrong = !run.isDismissed && ['failed', 'interrupted', 'pending'].includes(run.state);
    const card = question || hasGoneWrong || awaitsReview(run) ? cards.withId(run.id) : undefined;
    return card && (question ?? cards.isOpen(card)) ? { run, question, card } : [];
  });
  const shown = needy.sort((a, b) => Number(Boolean(b.question)) - Number(Boolean(a.question))).slice(0, MOST_PINNED);
  return [
    ...shown.map(({ run, question, card }) => {
      const [kind, , text] = runLook(run);
      const isDone = !question && run.state === 'done';
      return notice(
        kind === 'complete' ? 'pass' : kind,
        `${run.id}: ${question?.title ?? text}`,
        linkButton(question ? 'Review' : isDone ? 'See its work' : 'Show', () => openTask(card)),
      );
    }),
    needy.length > MOST_PINNED ? notice('info', `And ${needy.length - MOST_PINNED} more runs need you.`) : nothing,
  ];
}
