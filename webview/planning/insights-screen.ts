import { customElement } from 'lit/decorators.js';
import { LiveElement } from '../ui/element';

@customElement('ab-insights')
export class InsightsScreen extends LiveElement {}
