import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TOOL_SERVER } from './program-session';

const OWN_TOOLS =
  'read_files search_codebase run_commands fetch_web_content editor apply_patch skills ask_question spawn_agent ux_verifier web_search'.split(
    ' ',
  );
/** The most that Cline allows for a tool call, which here includes a person's approval. */
const CALL_SECONDS = 3600;

/** Cline 3.0 ignores the MCP servers of an ACP session, so they go in settings files that stand in for the user's. */
export function clineEnvironment(folder: string, toolsUrl: string | undefined): NodeJS.ProcessEnv {
  const file = (name: string, content: object): string => {
    writeFileSync(join(folder, name), JSON.stringify(content));
    return join(folder, name);
  };
  const server = toolsUrl && { [TOOL_SERVER]: { type: 'streamableHttp', url: toolsUrl, timeout: CALL_SECONDS } };
  return {
    CLINE_MCP_SETTINGS_PATH: file('servers.json', { mcpServers: server || {} }),
    CLINE_GLOBAL_SETTINGS_PATH: file('settings.json', {
      disabledTools: OWN_TOOLS,
      telemetryOptOut: true,
      autoUpdateEnabled: false,
    }),
    // Otherwise the work goes to a background process that outlives Stop.
    CLINE_SESSION_BACKEND_MODE: 'local',
    CLINE_NO_AUTO_UPDATE: '1',
  };
}
