import { extensionOf, languageOfPath } from '../coach/languages';

/** All but source mostly serve to point to source. The board's own files serve for nothing else. */
export type Role = 'source' | 'test' | 'prose' | 'settings' | 'task';

const PROSE = new Set(['md', 'mdx', 'markdown', 'rst', 'adoc']);
const SETTINGS = new Set(['json', 'jsonc', 'yaml', 'yml', 'toml', 'xml', 'gradle', 'cmake', 'csproj', 'xaml']);

const GENERATED_PATH =
  /(^|\/)(node_modules|bower_components|vendor|third[_-]party|dist|coverage|_*generated_*|__snapshots__|\.next|\.yarn|\.?venv)\/|[.-](min|bundle|generated|gen|pb|g|designer)\.\w+$|_(pb2|generated)\.\w+$|[.-]lock\.\w+$|shrinkwrap\.json$/i;
const GENERATED_NOTICE =
  /^\W*(@generated|<?auto-?generated|(this (file|code) (is|was|has been) |code )?(auto-?|automatically )?generated (by|from|automatically|file|with)\b)/im;
const SOURCE_MAP = /^\/[/*]# sourceMappingURL=/;
const TEST_PATH =
  /(^|\/)(tests?|__tests__|__mocks__|specs?|e2e|testdata|fixtures?|[\w.]+\.Tests?)\/|[._-](test|spec|stories)s?\.\w+$|(^|\/)(test[_-][^/]*|tests?\.\w+|conftest\.py)$|[a-z](Tests?|Spec)\.\w+$/;

/** Undefined for a file that is never indexed. */
export function roleOf(path: string, boardFolder = '.tasks'): Role | undefined {
  if (GENERATED_PATH.test(path)) return undefined;
  const extension = extensionOf(path);
  if (path.startsWith(`${boardFolder}/`)) return extension === 'md' ? 'task' : undefined;
  if (PROSE.has(extension)) return 'prose';
  if (languageOfPath(path)) return TEST_PATH.test(path) ? 'test' : 'source';
  return SETTINGS.has(extension) || /(^|\/)(Docker|Make)file$/.test(path) ? 'settings' : undefined;
}

/** Says so at its top, ends with a compiler's source map, or is minified. */
export function isGenerated(text: string, lineCount: number): boolean {
  return (
    GENERATED_NOTICE.test(text.slice(0, 600)) ||
    SOURCE_MAP.test(text.slice(text.trimEnd().lastIndexOf('\n') + 1)) ||
    (text.length > 2000 && text.length / lineCount > 400)
  );
}
