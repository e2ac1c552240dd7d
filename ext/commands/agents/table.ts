export const AGENT_COMMANDS = {} as const;

export const AGENT_WORDS = {} as const;
