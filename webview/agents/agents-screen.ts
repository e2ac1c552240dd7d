import { customElement } from 'lit/decorators.js';
import { LiveElement } from '../ui/element';

@customElement('ab-agents')
export class AgentsScreen extends LiveElement {}
