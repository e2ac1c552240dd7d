import { cleanEnv } from './scratch';

// Code that runs in this process gets the same scratch home as the processes that tests start.
for (const name of Object.keys(process.env))
  if (/^(GIT|XDG|AGENT_BOARD|ANTHROPIC|CLAUDE|CLINE|OPENAI)/.test(name)) delete process.env[name];
Object.assign(process.env, {
  ...cleanEnv,
  PATH: process.env.PATH,
  // The PATH stays for Chromium, so these keep the machine's own agents out of reach.
  AGENT_BOARD_CLAUDE_COMMAND: 'no-claude',
  AGENT_BOARD_ACP_COMMAND: 'no-cline',
});
