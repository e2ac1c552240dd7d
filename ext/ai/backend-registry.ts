import { BACKEND_IDS, type BackendId } from '../model/agents/conversation';
import { messageOf } from '../model/errors';
import { type AgentBackend, BackendError, type ModelInfo } from './backend';
import { AcpBackend } from './backends/acp';
import { ClaudeCliBackend } from './backends/claude-cli';
import { LmStudioBackend } from './backends/lm-studio';
import type { UserAiSettings } from './user-settings';

export interface BackendStatus {
  id: BackendId;
  name: string;
  notice: string;
  models: ModelInfo[];
  /** Why it is not available, and the fix. */
  problem: string | null;
}

const ONLY_IN_VS_CODE = 'Copilot works only inside VS Code, with GitHub Copilot Chat installed and signed in.';

export class BackendRegistry {
  private readonly backends: AgentBackend[];

  /** `fromHost` are those that only the host can reach. */
  constructor(
    readonly settings: UserAiSettings,
    fromHost: readonly AgentBackend[] = [],
  ) {
    this.backends = [
      ...fromHost,
      new ClaudeCliBackend(settings),
      new LmStudioBackend(settings),
      new AcpBackend(settings),
    ];
  }

  get(id: BackendId): AgentBackend {
    const backend = this.backends.find((known) => known.id === id);
    if (!backend) throw new BackendError(ONLY_IN_VS_CODE);
    return backend;
  }

  async status(id: BackendId): Promise<BackendStatus> {
    const { name = 'GitHub Copilot', notice = '' } = this.backends.find((known) => known.id === id) ?? {};
    try {
      return { id, name, notice, models: await this.get(id).models(), problem: null };
    } catch (error) {
      return { id, name, notice, models: [], problem: messageOf(error) };
    }
  }

  async firstAvailable(): Promise<BackendId> {
    const problems: string[] = [];
    for (const id of BACKEND_IDS) {
      const { problem } = await this.status(id);
      if (problem === null) return id;
      problems.push(`- ${id}: ${problem}`);
    }
    throw new BackendError(`No backend is available. Set up one of these:\n${problems.join('\n')}`);
  }
}
