export const AGENT_COMMANDS = {
  agents: async () => (await import('./agents')).agents,
  saveAgent: async () => (await import('./agents')).saveAgent,
  deleteAgent: async () => (await import('./agents')).deleteAgent,
  backends: async () => (await import('./backends')).backends,
} as const;
