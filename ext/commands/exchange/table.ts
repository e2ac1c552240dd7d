export const EXCHANGE_COMMANDS = {} as const;

export const EXCHANGE_WORDS = {} as const;
