// npx tsx test/eval/releases.ts PACKAGE@VERSION NEW_FOLDER [--source src] [--most 70]
// Makes a git repository of an npm package's small releases, and NEW_FOLDER.json with their changelog entries as cases.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { roleOf } from '../../ext/model/retrieval/roles';
import type { Case } from './cases';

const MOST_ENTRIES = 5;
const VERSION = /\d+\.\d+\.\d+/g;
const NOT_SOURCE = /^(updated? (dependencies|@)|bump|docs?\b|tests?\b|chore\(deps|deps\b|upgrade|revert)/i;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { source: { type: 'string', default: 'src' }, most: { type: 'string', default: '70' } },
});
const [spec, folder] = positionals;
const [name, latest] = spec.split(/(?!^)@/);
const downloads = mkdtempSync(join(tmpdir(), 'releases-'));
const run = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
const git = (...args: string[]) => run(folder, 'git', '-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args);

const npm = (...args: string[]) => run(downloads, 'npm', ...args, '--prefer-offline', '--loglevel=error');

/** Each version's tarball. */
function download(versions: string[]) {
  const tarballs = npm('pack', '--ignore-scripts', ...versions.map((version) => `${name}@${version}`)).split('\n');
  return new Map(versions.map((version, at) => [version, tarballs[at]]));
}

function unpack(tarball: string) {
  rmSync(join(downloads, 'package'), { recursive: true, force: true });
  run(downloads, 'tar', 'xzf', tarball);
  return join(downloads, 'package');
}

/** An entry's first sentence, without its links, authors and hashes. */
const requestOf = (entry: string) =>
  entry
    .replace(/^.*Thanks .*?! - |^[0-9a-f]{7,}: |\(?(by )?\[[@#`]?[\w-]+`?\]\(http\S*|#\d+|\*\*/g, '')
    .split(/\. /)[0]
    .replace(/\s+/g, ' ')
    .trim();

/** The outermost list items, but for those that credit a contributor. */
function entriesIn(notes: string) {
  const items = [...notes.matchAll(/^( *)[-*] +(?!.*\[@?[\w .-]+\]\(https:\/\/github.com\/[\w-]+[ )].*[+-]\d)(.*)/gm)];
  return items.filter(([, indent]) => indent.length <= items[0][1].length).map(([, , entry]) => entry);
}

/** Newest first. */
function releasesIn(root: string) {
  const file = ['CHANGELOG.md', 'History.md'].map((file) => join(root, file)).find(existsSync);
  const parts = readFileSync(file, 'utf8').split(/^#* *\[?(?:\w+\/)?v?(\d+\.\d+\.\d+(?:-[\w.]+)?).*$/m);
  const major = parts[1].split('.')[0];
  return parts
    .flatMap((version, at) => (at % 2 === 1 ? { version, notes: parts[at + 1] } : []))
    .filter(({ version }) => version.startsWith(`${major}.`) && !version.includes('-'))
    .map(({ version, notes }) => ({
      version,
      requests: entriesIn(notes)
        .map(requestOf)
        .filter((request) => request.split(' ').length >= 3 && !NOT_SOURCE.test(request)),
    }));
}

/** False for a release without source. */
function commit(tarball: string, message: string) {
  const root = unpack(tarball);
  if (!existsSync(join(root, values.source))) return false;
  for (const [from, to = from] of [[values.source, 'src'], ['docs'], ['examples'], ['README.md']]) {
    rmSync(join(folder, to), { recursive: true, force: true });
    if (existsSync(join(root, from))) cpSync(join(root, from), join(folder, to), { recursive: true });
  }
  // A file that holds the version changes in every release, so history would make it a right answer to everything.
  for (const path of git('ls-files', '--modified', 'src').split('\n')) {
    if (!path || !existsSync(join(folder, path))) continue;
    const [before, after] = [git('show', `:${path}`), readFileSync(join(folder, path), 'utf8').trim()];
    if (before.replace(VERSION, '') === after.replace(VERSION, '')) git('checkout', '--', path);
  }
  git('add', '--all');
  git('commit', '--quiet', '--allow-empty', `--message=${message}`);
  return true;
}

const releases = releasesIn(unpack(download([latest]).get(latest)));
const published = new Set(JSON.parse(npm('view', name, 'versions', '--json')));
// A version that the registry lacks counts as part of the next one.
const places = releases.flatMap(({ version }, at) => (published.has(version) ? at : []));
const small = places
  .slice(1)
  .map((end, at) => ({
    version: releases[places[at]].version,
    before: releases[end].version,
    requests: releases.slice(places[at], end).flatMap(({ requests }) => requests),
  }))
  .filter(({ requests }) => requests.length > 0 && requests.length <= MOST_ENTRIES)
  .slice(0, Number(values.most));
if (small.length === 0) throw new Error(`${spec} has no small releases.`);
const tarballs = download([...new Set(small.flatMap(({ version, before }) => [version, before]))]);
mkdirSync(folder);
git('init', '--quiet');
const cases: Case[] = [];
let current: string;
for (const { version, before, requests } of small.reverse()) {
  if (current !== before && !commit(tarballs.get(before), 'Release')) continue;
  if (!commit(tarballs.get(version), requests.join('\n'))) continue;
  current = version;
  const files = git('diff', '--name-only', '--no-renames', 'HEAD^', 'HEAD').split('\n');
  if (files.filter((path) => roleOf(path) === 'source').length <= 10)
    cases.unshift(...requests.map((request) => ({ request, files, commit: git('rev-parse', 'HEAD') })));
}
writeFileSync(`${folder}.json`, JSON.stringify(cases, null, 1));
rmSync(downloads, { recursive: true });
console.log(`${name}: ${cases.length} cases`);
