export const MEMORY_KINDS = ['decision', 'preference', 'pattern', 'warning', 'knowledge'] as const;
export type MemoryKind = (typeof MEMORY_KINDS)[number];
