/** What one folder's manifests say that it is built with. */
export interface Stack {
  /** From the project's root, or empty for the root. */
  folder: string;
  language: string;
  frameworks: string[];
  packageManager?: string;
  testRunner?: string;
}

/** A folder as the rules see it. */
export interface Manifests {
  /** The names in the folder, and then those at the root, where a monorepo keeps its lock file. */
  names: readonly string[];
  /** The text of the folder's own files that match, without comments. */
  text(pattern: RegExp): string;
}

/** Names to show, each with the package or file that gives it away. */
type Signs = Record<string, string>;

const named = (names: Iterable<string>, signs: Signs): string[] => {
  const present = new Set(names);
  return Object.keys(signs).filter((name) => signs[name]?.split(' ').some((sign) => present.has(sign)));
};

/** Whole package names, so that `flask-cors` is not `flask`, and each shorter path of `github.com/labstack/echo/v4`. */
const packagesIn = (text: string): string[] =>
  (text.toLowerCase().match(/[\w./-]{1,200}/g) ?? []).flatMap((name) => [name, ...name.split('/')]);

function node({ names, text }: Manifests): Omit<Stack, 'folder'> {
  const manifest = text(/^package\.json$/i);
  const lists = manifest.match(/"(?:dev|peer)?dependencies"\s*:\s*\{[^{}]*/gi)?.join() ?? '';
  const packages = [...lists.matchAll(/"([^"]+)"\s*:/g)].map((match) => match[1] as string);
  const testScript = /"test"\s*:\s*"([^"]*)/.exec(manifest)?.[1]?.split(' ') ?? [];
  const runners = {
    Vitest: 'vitest',
    Jest: 'jest',
    Mocha: 'mocha',
    AVA: 'ava',
    'node:test': '--test',
    Playwright: '@playwright/test',
    Cypress: 'cypress',
  };
  return {
    language: packages.includes('typescript') || names.includes('tsconfig.json') ? 'TypeScript' : 'JavaScript',
    frameworks: named(packages, {
      'Next.js': 'next',
      Nuxt: 'nuxt',
      Astro: 'astro',
      'React Native': 'react-native',
      React: 'react',
      Vue: 'vue',
      Svelte: 'svelte',
      Angular: '@angular/core',
      Solid: 'solid-js',
      Lit: 'lit',
      NestJS: '@nestjs/core',
      Express: 'express',
      Fastify: 'fastify',
      Hono: 'hono',
      Koa: 'koa',
      Electron: 'electron',
      'Tailwind CSS': 'tailwindcss',
    }),
    packageManager:
      /"packageManager"\s*:\s*"([a-z]{1,10})@/.exec(manifest)?.[1] ??
      named(names, { pnpm: 'pnpm-lock.yaml pnpm-workspace.yaml', yarn: 'yarn.lock', bun: 'bun.lock bun.lockb' })[0] ??
      'npm',
    testRunner: named(testScript, runners)[0] ?? named(packages, runners)[0],
  };
}

const PYTHON = /^(pyproject\.toml|requirements.*\.(txt|in)|setup\.(py|cfg)|pipfile|environment\.ya?ml)$/i;

function python({ names, text }: Manifests): Omit<Stack, 'folder'> {
  const signs = [...packagesIn(text(PYTHON)), ...names];
  return {
    language: 'Python',
    frameworks: named(signs, {
      Django: 'django',
      FastAPI: 'fastapi',
      Flask: 'flask',
      Streamlit: 'streamlit',
      PyTorch: 'torch',
      TensorFlow: 'tensorflow',
    }),
    packageManager:
      named(signs, {
        uv: 'uv.lock tool.uv',
        Poetry: 'poetry.lock tool.poetry tool.poetry.dependencies',
        PDM: 'pdm.lock tool.pdm',
        Pipenv: 'Pipfile',
        conda: 'environment.yml environment.yaml',
      })[0] ?? 'pip',
    testRunner: named(signs, { pytest: 'pytest pytest.ini conftest.py tool.pytest.ini_options', nose2: 'nose2' })[0],
  };
}

const go = ({ text }: Manifests): Omit<Stack, 'folder'> => ({
  language: 'Go',
  frameworks: named(packagesIn(text(/^go\.mod$/).replace(/^module .*/m, '')), {
    Gin: 'gin',
    Echo: 'echo',
    Fiber: 'fiber',
    chi: 'chi',
    gRPC: 'grpc',
    Cobra: 'cobra',
  }),
  packageManager: 'Go modules',
  testRunner: 'go test',
});

const rust = ({ text }: Manifests): Omit<Stack, 'folder'> => ({
  language: 'Rust',
  frameworks: named(
    packagesIn(text(/^cargo\.toml$/i)).flatMap((name) => name.split('.')),
    { Axum: 'axum', 'Actix Web': 'actix-web', Rocket: 'rocket', Tauri: 'tauri', Bevy: 'bevy', Tokio: 'tokio' },
  ),
  packageManager: 'Cargo',
  testRunner: 'cargo test',
});

const JAVA = /^(pom\.xml|build\.gradle(\.kts)?)$/i;

function java({ text }: Manifests): Omit<Stack, 'folder'> {
  const manifest = text(JAVA);
  const packages = packagesIn(manifest);
  return {
    language: /org\.jetbrains\.kotlin|kotlin\("/.test(manifest) ? 'Kotlin' : 'Java',
    frameworks: named(packages, {
      'Spring Boot': 'org.springframework.boot',
      Quarkus: 'io.quarkus',
      Micronaut: 'io.micronaut io.micronaut.application',
      Ktor: 'io.ktor',
      Android: 'com.android.application com.android.library',
    }),
    packageManager: text(/^pom\.xml$/i) ? 'Maven' : 'Gradle',
    testRunner: named(packages, {
      TestNG: 'testng',
      JUnit: 'junit org.junit.jupiter usejunitplatform spring-boot-starter-test',
    })[0],
  };
}

const DOTNET = /\.(cs|fs|vb)proj$/i;

function dotnet({ text }: Manifests): Omit<Stack, 'folder'> {
  const packages = packagesIn(text(DOTNET));
  return {
    language: text(/\.fsproj$/i) ? 'F#' : text(/\.vbproj$/i) ? 'Visual Basic' : 'C#',
    frameworks: [
      '.NET',
      ...named(packages, {
        'ASP.NET Core': 'microsoft.net.sdk.web',
        Blazor: 'microsoft.net.sdk.blazorwebassembly',
        MAUI: 'usemaui',
        WPF: 'usewpf',
      }),
    ],
    packageManager: 'NuGet',
    testRunner: named(packages, { xUnit: 'xunit xunit.v3', NUnit: 'nunit', MSTest: 'mstest mstest.testframework' })[0],
  };
}

function ruby({ text }: Manifests): Omit<Stack, 'folder'> {
  const packages = packagesIn(text(/^Gemfile$/));
  return {
    language: 'Ruby',
    frameworks: named(packages, { Rails: 'rails', Sinatra: 'sinatra' }),
    packageManager: 'Bundler',
    testRunner: named(packages, { RSpec: 'rspec rspec-rails', Minitest: 'minitest' })[0],
  };
}

function php({ text }: Manifests): Omit<Stack, 'folder'> {
  const packages = packagesIn(text(/^composer\.json$/));
  return {
    language: 'PHP',
    frameworks: named(packages, { Laravel: 'laravel/framework', Symfony: 'symfony/framework-bundle' }),
    packageManager: 'Composer',
    testRunner: named(packages, { Pest: 'pestphp/pest', PHPUnit: 'phpunit/phpunit' })[0],
  };
}

const READERS = [
  [/^package\.json$/i, node],
  [PYTHON, python],
  [/^go\.mod$/, go],
  [/^cargo\.toml$/i, rust],
  [JAVA, java],
  [DOTNET, dotnet],
  [/^Gemfile$/, ruby],
  [/^composer\.json$/, php],
] as const;

/** A manifest's remarks and its prose may name a package that the project does not use. */
export const withoutRemarks = (text: string): string =>
  text
    .replace(/<!--.*?(?:-->|$)/gs, '')
    .replace(/(?:^|[ \t])(?:#|\/\/).*|^[ \t]*(?:description|keywords)[ \t]*=.*/gm, '');

export const stacksOf = (folder: string, own: readonly string[], manifests: Manifests): Stack[] =>
  READERS.filter(([pattern]) => own.some((name) => pattern.test(name))).map(([, read]) => ({
    folder,
    ...read(manifests),
  }));

/** One line for each, as a model is told. */
export const describeStack = (stacks: readonly Stack[]): string =>
  stacks
    .map(({ folder, language, frameworks, packageManager, testRunner }) =>
      [
        `- ${folder && `${folder}/: `}${[language, ...frameworks].join(', ')}`,
        packageManager && `packages: ${packageManager}`,
        testRunner && `tests: ${testRunner}`,
      ]
        .filter(Boolean)
        .join('; '),
    )
    .join('\n');
