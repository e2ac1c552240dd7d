import type { ChatEvent } from '../../commands/chat/events';
import type { Presenters } from './present';

export const PRESENTERS: Presenters = {};

export function showChatEvent(_event: ChatEvent, _json: boolean): void {}
