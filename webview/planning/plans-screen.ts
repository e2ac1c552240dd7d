import { customElement } from 'lit/decorators.js';
import { LiveElement } from '../ui/element';

@customElement('ab-plans')
export class PlansScreen extends LiveElement {}
