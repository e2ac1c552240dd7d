import * as vscode from 'vscode';
import { settingsFromEnvironment, type UserAiSettings } from '../../ai/user-settings';

/** These settings have the scope `machine`, so no workspace can give them. */
function own<T>(key: string): T | undefined {
  const value = vscode.workspace.getConfiguration('agentBoard').get<T>(key);
  return !value || (Array.isArray(value) && value.length === 0) ? undefined : value;
}

export const serverAddress = (): string => own('lmStudio.baseUrl') ?? settingsFromEnvironment().baseUrl;

/** A key belongs to its server, so changing the address does not send it to another. */
export const keyName = (): string => `apiKey ${serverAddress()}`;

/** The user's settings, laid over the environment. */
export async function aiSettings(secrets: vscode.SecretStorage): Promise<UserAiSettings> {
  const fallback = settingsFromEnvironment();
  const baseUrl = serverAddress();
  return {
    baseUrl,
    model: own('lmStudio.model') ?? fallback.model,
    apiKey: (await secrets.get(keyName())) ?? (baseUrl === fallback.baseUrl ? fallback.apiKey : undefined),
    contextWindow: own('lmStudio.contextWindow') ?? fallback.contextWindow,
    timeoutSeconds: own('timeoutSeconds') ?? fallback.timeoutSeconds,
    claudeCommand: own('claude.command') ?? fallback.claudeCommand,
    acpCommand: own('acp.command') ?? fallback.acpCommand,
    agentOverrides: { ...fallback.agentOverrides, ...own<object>('agentOverrides') },
  };
}
