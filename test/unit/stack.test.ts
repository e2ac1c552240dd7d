import { expect, test } from 'vitest';
import { describeStack } from '../../ext/model/stack';
import { detectStack } from '../../ext/store/stack';
import { scratchFolder, writeFiles } from '../support/scratch';

function stackOf(files: Record<string, string | Buffer>) {
  const root = scratchFolder();
  writeFiles(root, files);
  return describeStack(detectStack(root));
}

test.each([
  [
    {
      'package.json':
        '\ufeff{"description": "like vue", "dependencies": {"next": "1", "react": "1"},\r\n"devDependencies": {"typescript": "5", "vitest": "4"}}',
      'pnpm-lock.yaml': '',
    },
    '- TypeScript, Next.js, React; packages: pnpm; tests: Vitest',
  ],
  [
    { 'package.json': '{"packageManager": "yarn@4.1.0", "scripts": {"test": "node --test"}}' },
    '- JavaScript; packages: yarn; tests: node:test',
  ],
  [{ 'package.json': '{broken' }, '- JavaScript; packages: npm'],
  [
    {
      'pyproject.toml':
        '[project]\ndescription = "No django here"\ndependencies = ["FastAPI[all]>=0.1", "flask-cors"]\n[tool.pytest.ini_options]\n',
      'uv.lock': '',
    },
    '- Python, FastAPI; packages: uv; tests: pytest',
  ],
  [
    { 'requirements.txt': Buffer.from('\ufeffDjango==5.0\r\n# flask\r\n', 'utf16le') },
    '- Python, Django; packages: pip',
  ],
  [
    { 'go.mod': 'module example.com/gin\n\nrequire github.com/labstack/echo/v4 v4.1.0\n' },
    '- Go, Echo; packages: Go modules; tests: go test',
  ],
  [
    { 'Cargo.toml': '[dependencies]\naxum.workspace = true\n[dependencies.tokio]\n' },
    '- Rust, Axum, Tokio; packages: Cargo; tests: cargo test',
  ],
  [
    {
      'pom.xml':
        '<project><groupId>org.springframework.boot</groupId><!-- testng --><artifactId>junit</artifactId></project>',
    },
    '- Java, Spring Boot; packages: Maven; tests: JUnit',
  ],
  [
    { 'build.gradle.kts': 'plugins { kotlin("jvm") }\ntasks.test { useJUnitPlatform() }' },
    '- Kotlin; packages: Gradle; tests: JUnit',
  ],
  [
    {
      'App.sln': '',
      'src/App/App.csproj': '<Project Sdk="Microsoft.NET.Sdk.Web"/>',
      'tests/T/T.csproj': '<PackageReference Include="xunit" />',
    },
    '- src/App/: C#, .NET, ASP.NET Core; packages: NuGet\n- tests/T/: C#, .NET; packages: NuGet; tests: xUnit',
  ],
  [{ 'node_modules/a/package.json': '{}', 'README.md': '' }, ''],
])('the stack is read from manifests %#', (files, expected) => {
  expect(stackOf(files)).toBe(expected);
});
