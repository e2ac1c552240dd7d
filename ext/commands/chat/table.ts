export const CHAT_COMMANDS = {
  chat: async () => (await import('./chat')).chat,
  threads: async () => (await import('./threads')).threads,
  getThread: async () => (await import('./threads')).getThread,
  editThread: async () => (await import('./threads')).editThread,
  revertThread: async () => (await import('./threads')).revertThread,
  compactThread: async () => (await import('./chat')).compactThread,
  deleteThread: async () => (await import('./threads')).deleteThread,
  tools: async () => (await import('./tools')).tools,
  memories: async () => (await import('./memory')).memories,
  remember: async () => (await import('./memory')).remember,
  forget: async () => (await import('./memory')).forget,
} as const;

export const CHAT_WORDS = {
  'thread list': 'threads',
  'thread show': 'getThread',
  'thread rename': 'editThread',
  'thread revert': 'revertThread',
  'thread compact': 'compactThread',
  'thread delete': 'deleteThread',
  memory: 'memories',
  'memory list': 'memories',
  'memory search': 'memories',
  'memory add': 'remember',
  'memory remember': 'remember',
  'memory forget': 'forget',
} as const;
