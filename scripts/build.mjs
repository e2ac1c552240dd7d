// Builds dist/: the CLI, the extension and the page. `--watch` rebuilds on each change.
import { createHash } from 'node:crypto';
import { appendFileSync, chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, context } from 'esbuild';
import { licencesOf } from './licences.mjs';
import { quickOnly } from './quick-bundle.mjs';

const isWatching = process.argv.includes('--watch');
process.chdir(join(import.meta.dirname, '..'));

const sources = readdirSync('ext', { recursive: true })
  .filter((name) => name.endsWith('.ts'))
  .sort()
  .map((name) => readFileSync(join('ext', name), 'utf8'))
  .join('\n');

/** Small, and needed by most commands. */
const BUNDLED = /^(zod|stubborn-fs|fractional-indexing|open|vscode)(\/|$)/;

const packageOf = (module) => /^(@[^/]+\/)?[^/]+/.exec(module)[0];
const fileOf = (module) => `lib/${packageOf(module).replace('@', '').replace('/', '-')}.js`;

/** The names that the source imports from each other library. */
const lazyModules = new Map();
for (const [, first, list = '', module] of sources.matchAll(
  /^import (?!type )(\w+)?,? ?(?:\{([^}]*)\})? from '([@a-z][^':]*)'/gm,
)) {
  const names = list.split(',').flatMap((name) => /^\s*(?!type )(\w+)/.exec(name)?.[1] ?? []);
  if (!BUNDLED.test(module))
    lazyModules.set(module, new Set([...(lazyModules.get(module) ?? []), ...names, ...(first ? ['default'] : [])]));
}
const exportedAs = (module, name) => `${module.replace(/\W/g, '_')}_${name}`;

/** Puts each library in a file of its own that loads at first use, since Node takes a millisecond per 40 KB to start. */
const lazyLibraries = {
  name: 'lazy-libraries',
  setup(builder) {
    builder.onResolve({ filter: /^\.\/lib\// }, ({ path }) => ({ path, external: true }));
    builder.onResolve({ filter: /^[@a-z]/ }, ({ path }) =>
      lazyModules.has(path) ? { path, namespace: 'lazy' } : undefined,
    );
    builder.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
      contents: `let loaded; const library = () => (loaded ??= require('./${fileOf(path)}'));
        module.exports = { __esModule: true, ${[...lazyModules.get(path)].map((name) => `get ${name}() { return library().${exportedAs(path, name)}; }`)} };`,
    }));
  },
};

const exportsOf = (file) =>
  [...lazyModules]
    .filter(([module]) => fileOf(module) === file)
    .map(
      ([module, names]) =>
        `export { ${[...names].map((name) => `${name} as ${exportedAs(module, name)}`)} } from '${module}';`,
    )
    .join('\n');

/** js-yaml starts its parser state with a spread, so V8 gives it a new shape for every file and runs at half speed. Any key before the spread avoids that. */
const steadyParserState = {
  name: 'steady-parser-state',
  setup(builder) {
    builder.onLoad({ filter: /js-yaml\.mjs$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(
        /const state = \{(?=\s*\.\.\.DEFAULT_PARSER_OPTIONS)/,
        '$& steady: true,',
      ),
    }));
  },
};

/** The launcher keeps compiled code under this hash. */
const endWithHash = {
  name: 'end-with-hash',
  setup(builder) {
    const file = builder.initialOptions.outfile;
    builder.onEnd(({ errors }) => {
      if (errors.length === 0)
        appendFileSync(file, `// ${createHash('sha256').update(readFileSync(file)).digest('hex')}\n`);
    });
  },
};

const readerVersion = createHash('sha256')
  .update(readFileSync('package.json'))
  .update(sources)
  .digest('hex')
  .slice(0, 16);

const common = {
  bundle: true,
  minify: !isWatching,
  sourcemap: isWatching,
  logLevel: 'warning',
  legalComments: 'external',
  metafile: true,
};
// VS Code runs these files too, on its own Node, which is 22 in the oldest release that the extension accepts.
const forNode = { ...common, platform: 'node', target: 'node22', format: 'cjs', mainFields: ['module', 'main'] };
const host = {
  ...forNode,
  plugins: [lazyLibraries],
  define: {
    'process.env.AGENT_BOARD_READER_VERSION': JSON.stringify(isWatching ? String(Date.now()) : readerVersion),
    'import.meta.url': 'moduleUrl',
  },
};
const moduleUrl = "const moduleUrl = require('node:url').pathToFileURL(__filename).href;";

const bundles = [
  {
    ...forNode,
    entryPoints: ['ext/hosts/cli/launch.ts'],
    outfile: 'dist/cli.js',
    banner: { js: '#!/usr/bin/env node' },
  },
  ...Object.entries({ quick: [quickOnly], whole: [] }).map(([name, plugins]) => ({
    ...host,
    entryPoints: ['ext/hosts/cli/main.ts'],
    outfile: `dist/lib/${name}.js`,
    banner: { js: moduleUrl },
    plugins: [...plugins, lazyLibraries, endWithHash],
  })),
  { ...host, entryPoints: ['ext/extension.ts'], outfile: 'dist/extension.js', external: ['vscode'] },
  {
    ...common,
    entryPoints: {
      main: 'webview/main.ts',
      highlight: 'webview/highlight.ts',
      browser: 'webview/styles/browser.css',
      icon: 'media/board.svg',
    },
    outdir: 'dist/webview',
    target: 'es2024',
    loader: { '.ttf': 'file', '.svg': 'copy' },
    assetNames: '[name]',
  },
];

rmSync('dist', { recursive: true, force: true });
const results = await Promise.all([
  ...[...new Set([...lazyModules.keys()].map(fileOf))].map((file) =>
    build({
      ...forNode,
      stdin: { contents: exportsOf(file), resolveDir: '.' },
      outfile: `dist/${file}`,
      plugins: [steadyParserState, endWithHash],
      external: ['bufferutil', 'utf-8-validate'],
    }),
  ),
  ...bundles.map(build),
]);
chmodSync('dist/cli.js', 0o755);
writeFileSync('dist/lib/THIRD-PARTY-NOTICES.txt', licencesOf(results));
const quick = readFileSync('dist/lib/quick.js', 'utf8');
const isInQuick = (file) => file === 'dist/lib/quick.js' || quick.includes(file.replace('dist', '.'));
writeFileSync(
  'dist/lib/quick.NOTICES.txt',
  licencesOf(results.filter(({ metafile }) => Object.keys(metafile.outputs).some(isInQuick))),
);

if (isWatching) {
  for (const bundle of bundles) await (await context(bundle)).watch();
  console.log('Watching for changes.');
}
