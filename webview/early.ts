// What others can do while the rest of the script runs.
import './host';

// Left to its first use, the icon font comes after the first layout and forces a second.
document.fonts.load('1em codicon').catch(() => {});
