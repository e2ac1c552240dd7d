/** By name: the file extensions, then other words that a code fence or an editor uses for the language. */
const LANGUAGES: Record<string, [extensions: string, aliases?: string]> = {
  TypeScript: ['ts tsx mts cts', 'typescriptreact'],
  JavaScript: ['js jsx mjs cjs', 'javascriptreact node'],
  Vue: ['vue'],
  Svelte: ['svelte'],
  Astro: ['astro'],
  Python: ['py pyi pyx', 'python3'],
  Go: ['go', 'golang'],
  Rust: ['rs'],
  Java: ['java'],
  Kotlin: ['kt kts'],
  Scala: ['scala'],
  Groovy: ['groovy'],
  'C#': ['cs razor cshtml', 'csharp'],
  'F#': ['fs fsx', 'fsharp'],
  'Visual Basic': ['vb'],
  C: ['c h'],
  'C++': ['cc cpp cxx hh hpp hxx cu'],
  'Objective-C': ['m mm', 'objc'],
  Swift: ['swift'],
  Dart: ['dart'],
  Ruby: ['rb erb rake'],
  PHP: ['php'],
  Perl: ['pl pm'],
  Lua: ['lua'],
  R: ['r'],
  Julia: ['jl'],
  Elixir: ['ex exs heex'],
  Erlang: ['erl hrl'],
  Haskell: ['hs'],
  OCaml: ['ml mli'],
  Clojure: ['clj cljs cljc'],
  Lisp: ['el lisp scm'],
  Elm: ['elm'],
  Zig: ['zig'],
  Nim: ['nim'],
  Nix: ['nix'],
  Solidity: ['sol'],
  Fortran: ['f90'],
  Vala: ['vala'],
  GDScript: ['gd'],
  Terraform: ['tf', 'hcl'],
  Shell: ['sh bash zsh fish', 'shellscript console'],
  PowerShell: ['ps1 psm1'],
  SQL: ['sql'],
  GraphQL: ['graphql gql'],
  Protobuf: ['proto'],
  Prisma: ['prisma'],
  HTML: ['html htm'],
  CSS: ['css scss sass less'],
};

const byExtension = new Map<string, string>();
const byWord = new Map<string, string>();
for (const [name, [extensions, aliases]] of Object.entries(LANGUAGES)) {
  for (const extension of extensions.split(' ')) byExtension.set(extension, name);
  for (const word of [name.toLowerCase(), ...(aliases?.split(' ') ?? [])]) byWord.set(word, name);
}

export const extensionOf = (path: string): string => /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? '';

export const languageOfPath = (path: string): string | undefined => byExtension.get(extensionOf(path));

/** The language of a fence's tag, an editor's language id or a name. */
export const languageNamed = (word: string): string | undefined =>
  byWord.get(word.toLowerCase()) ?? byExtension.get(word.toLowerCase());
