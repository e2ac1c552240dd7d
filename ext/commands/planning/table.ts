export const PLANNING_COMMANDS = {} as const;

export const PLANNING_WORDS = {} as const;
