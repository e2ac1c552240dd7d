export const AGENT_COMMANDS = {
  agents: async () => (await import('./agents')).agents,
  saveAgent: async () => (await import('./agents')).saveAgent,
  deleteAgent: async () => (await import('./agents')).deleteAgent,
  backends: async () => (await import('./backends')).backends,
  doctor: async () => (await import('./doctor')).doctor,
  run: async () => (await import('../runs/run')).run,
  runReady: async () => (await import('../runs/run')).runReady,
  stop: async () => (await import('../runs/run')).stop,
  runs: async () => (await import('../runs/runs')).runs,
  transcript: async () => (await import('../runs/runs')).transcript,
  discard: async () => (await import('../runs/discard')).discard,
} as const;

export const AGENT_WORDS = { 'run-ready': 'runReady' } as const;
