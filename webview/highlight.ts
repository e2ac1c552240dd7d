// A script of its own, which the page loads when it first shows code.
import { common, createLowlight } from 'lowlight';

window.lowlight = createLowlight(common);
