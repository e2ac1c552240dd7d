export const CHAT_COMMANDS = {} as const;

export const CHAT_WORDS = {} as const;
