import { type CodeBlock, isScript } from './code-blocks';
import { PYTHON_PACKAGES, PYTHON_STANDARD } from './python-modules';

/** What an import is checked against. */
export interface Available {
  /** Whether a file or folder has a path that ends so, extension aside. */
  hasPath(ending: string): boolean;
  /** The text of the project's manifests whose names match. */
  manifests(name: RegExp): string;
  isNodeModule(name: string): boolean;
}

interface Ecosystem {
  imports(code: string): string[];
  has(name: string, project: Available): boolean;
}

const firstGroups = (code: string, pattern: RegExp): string[] =>
  [...code.matchAll(pattern)].map((match) => match.slice(1).find(Boolean) as string);

const SCRIPT: Ecosystem = {
  imports: (code) =>
    firstGroups(
      code,
      /^[ \t]*(?:(?:import|export|\})[^'"\n(=]*\bfrom|import)\s*['"]([^'"\n]+)['"]|^[^/\n]*\b(?:require|import)\(['"]([^'"\n]+)['"]\)/gm,
    ),
  has(name, project) {
    const file = name.replace(/^(?:\.\.?\/)+|^[@~#]?\/|\?.*$/g, '').replace(/\.[cm]?[jt]sx?$/, '');
    // Where the answer's own file goes is not known, so a relative path is matched by its ending.
    if (/^\.|^[@~]?\//.test(name)) return /^\.*$|^\$/.test(file) || project.hasPath(file);
    if (/^[$#]|^[\w-]+:|^(?:vscode|bun)$/.test(name) || project.isNodeModule(name)) return true;
    const owner = /^(?:@[^/]+\/)?[^/]+/.exec(name)?.[0];
    const listed = project.manifests(/^(?:package|deno)\.json$/);
    if (listed.includes(`"${owner}"`) || listed.includes(`"@types/${owner}"`)) return true;
    // An alias from tsconfig, such as `@components/Button`.
    return name.includes('/') && project.hasPath(file.replace(/^[@~]/, ''));
  },
};

const PYTHON: Ecosystem = {
  imports: (code) => firstGroups(code, /^[ \t]*(?:from\s+\.*(\w+)[\w.]*\s+import\b|import\s+(\w+))/gm),
  has(name, project) {
    if (PYTHON_STANDARD.has(name) || project.hasPath(name)) return true;
    const listed = project.manifests(
      /^(?:pyproject\.toml|.*requirements.*\.(?:txt|in)|setup\.(?:py|cfg)|Pipfile|environment\.ya?ml|(?:uv|poetry)\.lock)$/,
    );
    // With no manifest, nothing says what is installed.
    return (
      listed === '' ||
      listed
        .toLowerCase()
        .replaceAll('_', '-')
        .includes(PYTHON_PACKAGES.get(name) ?? name.toLowerCase().replaceAll('_', '-'))
    );
  },
};

const GO: Ecosystem = {
  imports: (code) =>
    (code.match(/^import\s*(?:\([^)]*\)|.*)/gm) ?? []).flatMap((list) => firstGroups(list, /"(.+?)"/g)),
  has(name, project) {
    const words = project.manifests(/^go\.mod$/).match(/\S+/g);
    return !/^[^/]*\./.test(name) || !words || words.some((module) => `${name}/`.startsWith(`${module}/`));
  },
};

const RUST: Ecosystem = {
  imports: (code) => firstGroups(code, /^[ \t]*(?:pub )?use\s+([a-z]\w*)::/gm),
  has: (name, project) =>
    /^(?:std|core|alloc|crate|self|super|proc_macro)$/.test(name) ||
    project.hasPath(name) ||
    new RegExp(`\\b${name.replaceAll('_', '[_-]')}\\b`).test(project.manifests(/^Cargo\.toml$/)),
};

const ECOSYSTEMS: Record<string, Ecosystem> = { Vue: SCRIPT, Svelte: SCRIPT, Python: PYTHON, Go: GO, Rust: RUST };

/** What a block imports that the project lacks. */
export function missingImports({ code, language }: CodeBlock, project: Available): string[] {
  const ecosystem = isScript(language) ? SCRIPT : ECOSYSTEMS[language ?? ''];
  return [...new Set(ecosystem?.imports(code))].filter((name) => !ecosystem?.has(name, project));
}
