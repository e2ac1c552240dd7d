export const CHAT_COMMANDS = {
  memories: async () => (await import('./memory')).memories,
  remember: async () => (await import('./memory')).remember,
  forget: async () => (await import('./memory')).forget,
} as const;

export const CHAT_WORDS = {
  memory: 'memories',
  'memory list': 'memories',
  'memory search': 'memories',
  'memory add': 'remember',
  'memory remember': 'remember',
  'memory forget': 'forget',
} as const;
