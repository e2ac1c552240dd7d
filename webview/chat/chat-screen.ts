import { customElement } from 'lit/decorators.js';
import type { ChatIntent } from '../../ext/hosts/session/chat-requests';
import { LiveElement } from '../ui/element';

@customElement('ab-chat')
export class ChatScreen extends LiveElement {}

export function followChatIntent(_intent: ChatIntent): void {}
