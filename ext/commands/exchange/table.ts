export const EXCHANGE_COMMANDS = {
  import: async () => (await import('./import')).importTasks,
  export: async () => (await import('./export')).exportBoard,
} as const;

export const EXCHANGE_WORDS = {} as const;
