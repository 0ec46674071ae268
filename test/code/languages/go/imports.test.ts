import { expect, test } from 'vitest';
import { expectCalls, listImports } from '../../../support/graph.js';

const createPackageSource = (name) => `package ${name}\nfunc Run() {}\n`;
const createMainSource = (...paths) =>
  `package main\n${paths.map((path, index) => `import p${index} "${path}"\n`).join('')}` +
  `func main() { ${paths.map((_, index) => `p${index}.Run()`).join('; ')} }\n`;

test('several modules, go.work and replace', async () => {
  const imports = await listImports({
    'go.work': 'go 1.22\nuse (\n  ./api\n  ./app\n)\n',
    'api/go.mod': 'module example.com/api/v2 // the second\n',
    'api/client/client.go': createPackageSource('client'),
    'app/go.mod': `
      module "example.com/app"
      require (
        example.com/logs v1.0.0
        example.com/app/plugin v1.0.0
      )
      replace example.com/logs v1.0.0 => ../forks/logs
    `,
    'app/internal/store/store.go': createPackageSource('store'),
    'app/main.go': createMainSource(
      'example.com/api/v2/client',
      'example.com/app/internal/store',
      'example.com/logs',
      'example.com/app/plugin',
      'fmt',
    ),
    'forks/logs/go.mod': 'module example.com/our-logs\n',
    'forks/logs/logs.go': createPackageSource('logs'),
    'fmt/fmt.go': createPackageSource('fmt'),
  });
  expect(imports).toEqual([
    'app/main.go -> api/client/client.go',
    'app/main.go -> app/internal/store/store.go',
    'app/main.go -> forks/logs/logs.go',
  ]);
});

test('two modules with the same path each resolve their own packages', async () => {
  const createModuleFiles = (directory) => ({
    [`${directory}/go.mod`]: 'module demo\n',
    [`${directory}/main.go`]: createMainSource('demo/lib'),
    [`${directory}/lib/lib.go`]: createPackageSource('lib'),
  });
  expect(await listImports({ ...createModuleFiles('one'), ...createModuleFiles('two') })).toEqual([
    'one/main.go -> one/lib/lib.go',
    'two/main.go -> two/lib/lib.go',
  ]);
});

test('a repository without go.mod', async () => {
  const imports = await listImports({
    'main.go': createMainSource('example.com/owner/name/lib'),
    'lib/lib.go': createPackageSource('lib'),
  });
  expect(imports).toEqual(['main.go -> lib/lib.go']);
});

test('dot imports, package names that differ from the directory, and external test packages', () =>
  expectCalls({
    'go.mod': 'module example.com/m\n',
    'wire/wire.go': createPackageSource('protocol'),
    'wire/gen.go': '//go:build ignore\n\npackage main\nfunc Run() {}\n',
    'wire/export_test.go': 'package protocol\nfunc Peek() {}\n',
    'wire/wire_test.go': `
      package protocol_test
      import . "example.com/m/wire"
      func use() {
        Run() // Run → wire/wire.go#Run
        Peek() // Peek → wire/export_test.go#Peek
      }
    `,
    'main.go': `
      package main
      import "example.com/m/wire"
      func main() {
        protocol.Run() // Run → wire/wire.go#Run
      }
    `,
  }));
