import { BoardError, messageOf } from '../model/errors';

/** What the user, and never a repository, says about backends. */
export interface UserAiSettings {
  baseUrl: string;
  model?: string;
  apiKey?: string;
  /** For a server that does not tell its window. */
  contextWindow?: number;
  /** How long a model may stay silent. */
  timeoutSeconds: number;
  claudeCommand: string;
  /** A program that speaks the Agent Client Protocol, with its arguments. */
  acpCommand: string[];
  /** By agent id. */
  agentOverrides: Record<string, { backend?: string; model?: string } | undefined>;
}

function jsonIn<T>(variable: string): T | undefined {
  try {
    return process.env[variable] ? (JSON.parse(process.env[variable]) as T) : undefined;
  } catch (error) {
    throw new BoardError('invalid', `${variable} must be JSON: ${messageOf(error)}`);
  }
}

export function settingsFromEnvironment(): UserAiSettings {
  const { env } = process;
  const acp = env.AGENT_BOARD_ACP_COMMAND?.trim() || 'cline --acp';
  return {
    baseUrl: env.AGENT_BOARD_BASE_URL || 'http://localhost:1234/v1',
    model: env.AGENT_BOARD_MODEL || undefined,
    apiKey: env.AGENT_BOARD_API_KEY || undefined,
    contextWindow: Number(env.AGENT_BOARD_CONTEXT_WINDOW) || undefined,
    timeoutSeconds: Number(env.AGENT_BOARD_TIMEOUT_SECONDS) || 300,
    claudeCommand: env.AGENT_BOARD_CLAUDE_COMMAND || 'claude',
    acpCommand: acp.startsWith('[') ? (jsonIn<string[]>('AGENT_BOARD_ACP_COMMAND') ?? []) : acp.split(/\s+/),
    agentOverrides: jsonIn('AGENT_BOARD_AGENT_OVERRIDES') ?? {},
  };
}
