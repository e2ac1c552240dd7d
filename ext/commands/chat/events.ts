export type ChatEvent = { type: 'chat' };
