// Builds dist/: the CLI, the extension and the page. `--watch` rebuilds on each change.
import { createHash } from 'node:crypto';
import { appendFileSync, chmodSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build, context } from 'esbuild';

const isWatching = process.argv.includes('--watch');
process.chdir(join(import.meta.dirname, '..'));

const sources = readdirSync('ext', { recursive: true })
  .filter((name) => name.endsWith('.ts'))
  .sort()
  .map((name) => readFileSync(join('ext', name), 'utf8'))
  .join('\n');

function namesImportedFrom(library) {
  const lists = [...sources.matchAll(new RegExp(`import \\{([^}]*)\\} from '${library}'`, 'g'))];
  return [...new Set(lists.flatMap(([, list]) => list.split(',').map((name) => name.trim())))].filter((name) =>
    /^\w+$/.test(name),
  );
}

/** Libraries that most commands never call. */
const LAZY_LIBRARIES = Object.fromEntries(
  ['js-yaml', 'simple-git', 'node-diff3', 'fastest-levenshtein', 'get-east-asian-width', 'ws'].map((name) => [
    name,
    namesImportedFrom(name),
  ]),
);

/** Puts each of them in a file of its own that loads at first use, since Node takes a millisecond per 40 KB to start. */
const lazyLibraries = {
  name: 'lazy-libraries',
  setup(builder) {
    builder.onResolve({ filter: /^\.\/lib\// }, ({ path }) => ({ path, external: true }));
    builder.onResolve({ filter: /^[a-z]/ }, ({ path }) =>
      Object.hasOwn(LAZY_LIBRARIES, path) ? { path, namespace: 'lazy' } : undefined,
    );
    builder.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
      contents: `let loaded; const library = () => (loaded ??= require('./lib/${path}.js'));
        module.exports = { ${LAZY_LIBRARIES[path].map((name) => `get ${name}() { return library().${name}; }`)} };`,
    }));
  },
};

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
};
const forNode = { ...common, platform: 'node', target: 'node20', format: 'cjs', mainFields: ['module', 'main'] };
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
  {
    ...host,
    entryPoints: ['ext/hosts/cli/main.ts'],
    outfile: 'dist/lib/main.js',
    banner: { js: moduleUrl },
    plugins: [lazyLibraries, endWithHash],
  },
  { ...host, entryPoints: ['ext/extension.ts'], outfile: 'dist/extension.js', external: ['vscode'] },
  {
    ...common,
    entryPoints: { main: 'webview/main.ts', browser: 'webview/styles/browser.css', icon: 'media/board.svg' },
    outdir: 'dist/webview',
    target: 'es2022',
    loader: { '.ttf': 'file', '.svg': 'copy' },
    assetNames: '[name]',
  },
];

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  ...Object.entries(LAZY_LIBRARIES).map(([name, exports]) =>
    build({
      ...forNode,
      stdin: { contents: `export { ${exports} } from '${name}';`, resolveDir: '.' },
      outfile: `dist/lib/${name}.js`,
      plugins: [steadyParserState],
      external: ['bufferutil', 'utf-8-validate'],
    }),
  ),
  ...bundles.map(build),
]);
chmodSync('dist/cli.js', 0o755);

if (isWatching) {
  for (const bundle of bundles) await (await context(bundle)).watch();
  console.log('Watching for changes.');
}
