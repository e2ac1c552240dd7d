/** The key that goes with Z to undo. Both work everywhere; this is the one to name. */
export const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? 'Cmd' : 'Ctrl';
