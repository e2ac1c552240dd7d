import type { BackendReport } from '../../ext/commands/agents/backends';
import { BACKEND_IDS, type BackendId } from '../../ext/model/agents/conversation';
import { messageOf } from '../../ext/model/errors';
import { call } from '../host';
import { changed } from '../state/signal';

const FRESH_MS = 5000;

/** A backend is missing here until its first answer comes. */
export const backendReports = new Map<BackendId, BackendReport>();
let askedAt = 0;

/** Each is asked apart, so that a slow one does not hold up the rest. */
export function checkBackends(): void {
  if (Date.now() - askedAt < FRESH_MS) return;
  askedAt = Date.now();
  for (const id of BACKEND_IDS) {
    void call('backends', { id })
      .then(
        ([report]) => report as BackendReport,
        (error: unknown) => ({ id, name: id, notice: '', models: [], problem: messageOf(error), isConfirmed: false }),
      )
      .then((report) => {
        backendReports.set(id, report);
        changed();
      });
  }
}
