import { Planning, type PlanningRecords } from '../../ext/model/planning/planning';
import { call } from '../host';
import { attempt } from './actions';
import { type Card, cards } from './cards';
import { changed, derived } from './signal';
import { view } from './view';

let records: PlanningRecords | undefined;
let askedAt: number | undefined;

async function load(version: number): Promise<void> {
  askedAt = version;
  const answer = await attempt(call('planningRecords', {}));
  if (version !== askedAt) return;
  records = answer ?? { sprints: [], plans: [] };
  changed();
}

const built = derived(
  () => [records, cards.all, cards.stages],
  (known, all, stages) => known && new Planning(known, all, stages),
);

/** The sprints and plans with the cards in them. They are read when first needed, and are undefined until then. */
export function planning(): Planning<Card> | undefined {
  if (askedAt !== view.recordsVersion) void load(view.recordsVersion);
  return built();
}
