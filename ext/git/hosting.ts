export interface PullRequest {
  base: string;
  branch: string;
  title: string;
  body: string;
}

/** Servers refuse addresses much past 8,000 characters. */
const LONGEST_BODY = 6000;

/** The web address of a remote, without any login in it. */
function webAddress(remote: string): URL | undefined {
  const scpLike = /^(?:[^@/]+@)?([^:/\\]{2,}):(?!\/\/)(.+)/.exec(remote);
  const text = scpLike ? `ssh://${scpLike[1]}/${scpLike[2]}` : remote;
  if (!/^(https?|ssh|git):\/\//.test(text) || !URL.canParse(text)) return undefined;
  const { protocol, host, hostname, pathname } = new URL(text);
  const origin = protocol.startsWith('http')
    ? `${protocol}//${host}`
    : `https://${hostname.replace(/^(ssh|altssh)\./, '')}`;
  const path = pathname.replace(/\/+/g, '/').replace(/(\.git)?\/?$/, '');
  return new URL(
    origin + (origin.endsWith('dev.azure.com') ? path.replace(/^\/v3(\/.+)\/([^/]+)$/, '$1/_git/$2') : path),
  );
}

/** The host's page for a new pull request. Any host not named here is taken to work like GitHub, as Enterprise and Gitea do. */
export function pullRequestUrl(
  remote: string,
  { base, branch, title, body: fullBody }: PullRequest,
): string | undefined {
  const site = webAddress(remote);
  if (!site) return undefined;
  const lines = fullBody.split('\n');
  while (new URLSearchParams({ title, body: lines.join('\n') }).toString().length > LONGEST_BODY && lines.length > 0)
    lines.pop();
  const body = lines.join('\n');
  const page = (path: string, query: Record<string, string>): string =>
    `${site.href}/${path}?${new URLSearchParams(query)}`;

  if (site.hostname.includes('gitlab')) {
    const fields = { source_branch: branch, target_branch: base, title, description: body };
    return page(
      '-/merge_requests/new',
      Object.fromEntries(Object.entries(fields).map(([name, value]) => [`merge_request[${name}]`, value])),
    );
  }
  if (site.hostname === 'bitbucket.org') return page('pull-requests/new', { source: branch, dest: base });
  if (site.pathname.includes('/_git/')) return page('pullrequestcreate', { sourceRef: branch, targetRef: base });
  const inPath = (name: string): string => name.split('/').map(encodeURIComponent).join('/');
  return page(`compare/${inPath(base)}...${inPath(branch)}`, { quick_pull: '1', title, body });
}
