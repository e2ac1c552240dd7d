import type { ChatHost } from '../session/chat-requests';

export const chatHost: ChatHost = {};
