import type { RecordNames } from '../model/editing/complete';
import { readAgents } from './agents';
import type { MarkdownStateManager } from './markdown-state-manager';
import { readPlanningRecords } from './planning';

export const recordNames =
  (store: MarkdownStateManager): RecordNames =>
  (key) => {
    if (key === 'agent') return readAgents(store).map(({ id, description }) => ({ label: id, detail: description }));
    const { sprints, plans } = readPlanningRecords(store.location);
    if (key === 'plan') return plans.map(({ id, name }) => ({ label: id, detail: name }));
    return ['active', 'planned', 'completed'].flatMap((status) =>
      sprints
        .filter((sprint) => sprint.status === status)
        .map(({ id, name }) => ({ label: id, detail: `${name}, ${status}` })),
    );
  };
