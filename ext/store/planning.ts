import { join } from 'node:path';

import type { Board } from '../model/board';
import { readPlan } from '../model/planning/plan';
import { Planning, type PlanningRecords } from '../model/planning/planning';
import { readSprint } from '../model/planning/sprint';
import type { BoardLocation } from './location';
import { readRecords, type StoredRecord } from './records';

function reader<T>(read: (record: StoredRecord) => T): (record: StoredRecord) => T {
  const known = new WeakMap<StoredRecord, T>();
  return (record) => known.get(record) ?? (known.set(record, read(record)).get(record) as T);
}

const [sprintOf, planOf] = [reader(readSprint), reader(readPlan)];

export const readPlanningRecords = (location: BoardLocation): PlanningRecords => ({
  sprints: readRecords(location, 'sprints').map(sprintOf),
  plans: readRecords(location, 'plans').map(planOf),
});

export const readPlanning = (location: BoardLocation, board: Board): Planning =>
  new Planning(readPlanningRecords(location), board.tasks, board.stages);

/** Outside the work tree, since a proposal is not yet part of the board. */
export const lastProposalFile = (location: BoardLocation): string => join(location.cacheFolder, 'proposal.json');
