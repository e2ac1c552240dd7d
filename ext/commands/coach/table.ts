export const COACH_COMMANDS = {} as const;

export const COACH_WORDS = {} as const;
