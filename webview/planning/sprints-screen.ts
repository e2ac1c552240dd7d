import { customElement } from 'lit/decorators.js';
import { LiveElement } from '../ui/element';

@customElement('ab-sprints')
export class SprintsScreen extends LiveElement {}
