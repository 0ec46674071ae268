import { expect, it } from 'vitest';
import { createSandbox } from '../../support/sandbox.js';
import { SHOP_FILES } from './shop.js';

it('finds import cycles, but none through type-only or lazy imports', async () => {
  const { project } = createSandbox({
    'a.ts': "import './b';",
    'b.ts': "// b\nimport './a';",
    'c.ts': "import type { D } from './d';\nexport const load = () => import('./d');",
    'd.ts': "import './c';\nexport type D = 1;",
  });
  expect((await project.graphCycles()).cycles).toMatchObject([
    { files: ['a.ts', 'b.ts'], shortestCycle: [{ line: 1 }, { line: 2 }] },
  ]);
});

it('finds hubs and communities among source files', async () => {
  const createCluster = (name) => ({
    [`${name}/core.ts`]: `export function ${name}() {}`,
    [`${name}/one.ts`]: `import { ${name} } from './core';\nexport function one() { ${name}(); }`,
    [`${name}/two.ts`]: `import { ${name} } from './core';\nimport { one } from './one';\n${name}(); one();`,
  });
  const { project } = createSandbox({
    ...createCluster('pay'),
    ...createCluster('mail'),
    'mail/receipt.ts':
      "import { mail } from './core';\nimport { one } from './one';\nimport '../pay/one';\nmail(); one();",
    'alone.ts': '',
    'test/pay.test.ts': "import { pay } from '../pay/core';\nit('pays', () => pay());",
  });
  expect(await project.graphHubs({ limit: 1 })).toMatchObject({
    files: [{ file: 'mail/core.ts', usedBy: 3 }],
    definitions: [{ id: 'mail/core.ts#mail', usedBy: 3 }],
  });
  expect(await project.graphCommunities()).toMatchObject({
    communities: [
      { directories: [{ path: 'mail', fileCount: 4 }] },
      { directories: [{ path: 'pay', fileCount: 3 }], cohesion: 0.75 },
    ],
    unconnected: ['alone.ts'],
  });
  expect((await createSandbox({ 'a.ts': '' }).project.graphCommunities()).communities).toEqual([]);
});

it('exports diagrams at each level', async () => {
  const { project } = createSandbox(SHOP_FILES);
  const listEdges = async (request) =>
    (await project.export({ what: 'dot', ...request })).rows.map(({ from, to }) => `${from} ${to}`);
  expect(await listEdges({ level: 'folders' })).toEqual(['src/pay src/time', 'src/ui src/pay']);
  expect(await listEdges({ paths: ['src/pay'] })).toEqual(['src/pay/gateway.ts src/pay/retry.ts']);
  expect(await listEdges({ level: 'symbols' })).toContain('src/pay/retry.ts#retry src/time/clock.ts#sleep');
  expect((await project.export({ what: 'mermaid', paths: ['src/pay'] })).document).toBe(
    'flowchart LR\n  n0["src/pay/gateway.ts"]\n  n1["src/pay/retry.ts"]\n  n0 --> n1\n',
  );
});

it('escapes names in Mermaid, DOT and Cypher', async () => {
  const { project } = createSandbox({ 'a.ts': "function f() {}\nexport class A { 'x\"]<b>&\\u0022'() { f(); } }" });
  const exportDocument = async (what) => (await project.export({ what, level: 'symbols' })).document;
  expect(await exportDocument('mermaid')).toContain('n0["a.ts#35;A.x#34;#93;#60;b#62;#38;#92;u0022"]');
  expect(await exportDocument('dot')).toContain('[label="a.ts#A.x\\"]<b>&amp;\\\\u0022"]');
  const cypher = await exportDocument('cypher');
  expect(cypher).toContain('id: "a.ts#A.x\\"]<b>&\\\\" + "u0022"');
  expect(cypher).not.toContain('\\u');
  expect(cypher).toMatch(/b: "a.ts#f", line: 2, certain: true}\] AS row .*\[:CALLS /);
});
