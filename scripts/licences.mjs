import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)(?!.*\.[cm]?js$)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  if (!license && texts.length === 0) throw new Error(`${name} is bundled but names no licence.`);
  if (texts.length === 0)
    texts.push(`By ${author?.name ?? author ?? 'its authors'}. The package ships no licence file.`);
  return [`${name} ${version} (${license ?? 'see below'})`, `https://www.npmjs.com/package/${name}`, ...texts].join(
    '\n\n',
  );
}

/** The licence of every library that went into these esbuild results. */
export function licencesOf(results) {
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = [...new Set([...folders].map(noticeOf))].sort();
  return `${['Agent Board bundles these libraries.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
