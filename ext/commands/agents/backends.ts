import * as z from 'zod/mini';
import type { BackendStatus } from '../../ai/backend-registry';
import { BACKEND_IDS } from '../../model/agents/conversation';
import { defineCommand, optional } from '../command';
import { confirmedBackends, registryOf } from './choose-model';

export interface BackendReport extends BackendStatus {
  /** The user has approved it for this repository. */
  isConfirmed: boolean;
}

export const backends = defineCommand({
  summary: 'List the backends with their models, or why they are not available',
  effect: 'execute',
  input: { id: optional(z.enum(BACKEND_IDS), 'Only this one') },
  cli: { positional: ['id'], examples: ['backends'] },
  async run({ id }, context): Promise<BackendReport[]> {
    const registry = await registryOf(context);
    const confirmed = confirmedBackends(context);
    const all = await Promise.all((id ? [id] : BACKEND_IDS).map((each) => registry.status(each)));
    return all.map((status) => ({ ...status, isConfirmed: confirmed.includes(status.id) }));
  },
});
