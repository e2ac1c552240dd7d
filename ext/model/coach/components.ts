import { fenced } from '../agents/conversation';
import { baseName } from '../retrieval/links';
import { isScript } from './code-blocks';
import { extensionOf, languageOfPath } from './languages';

/** A name that starts with a capital, or a hook's. Constants in capitals are not components. */
const NAME = '([A-Z]+[a-z0-9]\\w*|use[A-Z]\\w*)';

const EXPORTS: [language: RegExp, source: string][] = [
  [
    /Script$/,
    `^export\\s+(?:(?:default|async|abstract)\\s+)*(?:function|class|const)\\s+${NAME}|^export\\s+default\\s+(?:(?:React\\.)?memo\\()?${NAME}\\)?;?\\s*$|^(?:export|module\\.exports =)\\s*\\{?\\s*${NAME}\\s*\\}?;?\\s*$`,
  ],
  [
    /^(?:Python|Ruby|PHP|Dart|Kotlin|Swift)$/,
    `^(?:(?:final|data|public|open) )*(?:class|struct)\\s+${NAME}|^@Composable\\s+fun\\s+${NAME}`,
  ],
  [/^Go$/, `^type\\s+${NAME}\\s+struct|^func\\s+(?!New|Test)${NAME}`],
  [/^Rust$/, `^pub\\s+(?:struct|fn)\\s+${NAME}`],
  [/^(?:Java|C#)$/, `^ {0,4}public\\s+(?:(?:final|sealed|static|partial)\\s+)*(?:class|record)\\s+${NAME}`],
];

/** In these the file is the component. */
export const componentOfFile = (path: string): string | undefined =>
  /^([A-Z]\w*)\.(?:vue|svelte|astro)$/.exec(baseName(path))?.[1];

export function componentsIn(code: string, language: string | undefined): string[] {
  const source = EXPORTS.find(([pattern]) => pattern.test(language ?? ''))?.[1];
  const matches = source ? [...code.replace(/^\ufeff/, '').matchAll(new RegExp(source, 'gm'))] : [];
  return [...new Set(matches.map((match) => match.slice(1).find(Boolean) as string))];
}

export function componentsOfFile(path: string, text: string): string[] {
  const own = componentOfFile(path);
  return own ? [own] : componentsIn(text, languageOfPath(path));
}

/** A line of code that uses the component and does not declare it. */
export function exampleIn(code: string, name: string): string | undefined {
  const uses = new RegExp(`<${name}\\b.*/>|(?<!(?:function|class|func|fn|fun|def) )\\b${name}(?:::new)?\\(.*\\);?$`);
  return code
    .split('\n')
    .map((line) => line.trim())
    .find((line) => line.length < 200 && uses.test(line))
    ?.replace(/^\/\/\s*|^return\s+/, '');
}

/** How to import the component and use it. Without an example, one is made from its parameters. */
export function usageOf(name: string, path: string, text: string, example?: string): string {
  const [language, extension] = [languageOfPath(path), extensionOf(path)];
  const module = path.slice(0, -extension.length - 1);
  const lines: string[] = [];
  if (componentOfFile(path)) lines.push(`import ${name} from './${path}';`);
  else if (language === 'Python')
    lines.push(`from ${module.replace(/^src\//, '').replaceAll('/', '.')} import ${name}`);
  else if (isScript(language)) {
    const isDefault = new RegExp(`(?:export default|module\\.exports =)[\\w .(]* \\(?(?:\\S*\\()?${name}\\b`).test(
      text,
    );
    lines.push(`import ${isDefault ? name : `{ ${name} }`} from './${module}';`);
  }
  const parameters = new RegExp(`\\b${name}\\b[^(\\n]*\\(\\s*\\{?([^)}]*)`).exec(text)?.[1] ?? '';
  const names = [...parameters.matchAll(/(?:^|,)\s*(\w+)/g)].map((match) => match[1]);
  const isClass = new RegExp(`\\b(?:class|struct|record) ${name}\\b|type ${name} struct`).test(text);
  const isElement = componentOfFile(path) || (/^[A-Z]/.test(name) && isScript(language) && /<\/|\/>/.test(text));
  const made = isElement
    ? `<${name} ${names.map((prop) => (prop === 'props' ? '{...props} ' : `${prop}={${prop}} `)).join('')}/>`
    : isClass
      ? `${/Script$|Java|C#|PHP/.test(language ?? '') ? 'new ' : ''}${name}${/Go|Rust/.test(language ?? '') ? ' { … }' : '(…)'}`
      : `${name}(${names.join(', ')})`;
  return fenced([...lines, example ?? made].join('\n\n'), extension);
}
