import { randomBytes } from 'node:crypto';

export interface PageOptions {
  surface: 'sidebar' | 'tab' | 'browser';
  /** The address of a file in `dist/webview`. */
  assetUrl(name: string): string;
  /** The source from which styles and fonts load. */
  assetSource: string;
  socketSource?: string;
}

// These start before the bundle has loaded. From inside so large a script, Chromium also takes 40 ms to start either.
const OPEN_SOCKET = "var firstSocket = new WebSocket('ws://' + location.host + '/' + location.search)";
const LOAD_ICONS = "document.fonts.load('1em codicon')";

/** The page for every host. Its policy lets nothing load or run but our own bundle. */
export function renderPage({ surface, assetUrl, assetSource, socketSource }: PageOptions): {
  html: string;
  policy: string;
} {
  const nonce = randomBytes(16).toString('hex');
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${assetSource} 'nonce-${nonce}'`,
    `font-src ${assetSource}`,
    "base-uri 'none'",
    "form-action 'none'",
    ...(socketSource ? [`connect-src ${socketSource}`, `img-src ${assetSource}`] : []),
  ].join('; ');
  const inBrowser = `<script nonce="${nonce}">${OPEN_SOCKET}</script>
<link rel="stylesheet" href="${assetUrl('browser.css')}"><link rel="icon" href="${assetUrl('icon.svg')}">`;
  const html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta property="csp-nonce" content="${nonce}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Agent Board</title>
${surface === 'browser' ? inBrowser : ''}
<link rel="stylesheet" href="${assetUrl('main.css')}">
</head>
<body data-surface="${surface}">
<script nonce="${nonce}">${LOAD_ICONS}</script>
<script nonce="${nonce}" src="${assetUrl('main.js')}"></script>
</body>
</html>`;
  return { html, policy };
}
