// Asserts the assumptions that commonjs.mjs and core-chunk.mjs make about esbuild's output.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parseAst } from 'vitest/node';
import { convertToCommonJs } from '../../../src/platform/runtime/commonjs.mjs';
import { CLI } from '../../support/sandbox.js';

const DIST_DIRECTORY = dirname(CLI);

function readChunks() {
  const names = readdirSync(DIST_DIRECTORY).filter((name) => name.endsWith('.js') && name !== 'cli.js');
  return new Map(names.map((name) => [name, readFileSync(join(DIST_DIRECTORY, name), 'utf8')]));
}

/** esbuild never shadows a top-level name, so identifiers can be compared by their text. */
function findReassignedExports(chunk) {
  const exportedNames = new Set([...chunk.matchAll(/^exports\.[\w$]+ = ([\w$]+);$/gm)].map(([, name]) => name));
  const reassigned = [];
  function visitNode(node, isInFunction) {
    const target = node.type === 'AssignmentExpression' ? node.left : node.type === 'UpdateExpression' && node.argument;
    if (isInFunction && exportedNames.has(target.name)) reassigned.push(target.name);
    for (const child of Object.values(node).flat())
      if (child?.type) visitNode(child, isInFunction || node.type.includes('Function'));
  }
  visitNode(parseAst(chunk), false);
  return reassigned;
}

test('no chunk reassigns an exported variable after it has loaded', () => {
  expect(findReassignedExports(convertToCommonJs('var a = 1, b = () => a++;\nexport {\n  a,\n  b\n};\n'))).toEqual([
    'a',
  ]);
  expect([...readChunks().values()].flatMap(findReassignedExports)).toEqual([]);
});

test('a chunk with code after its export list is rejected', () => {
  expect(() => convertToCommonJs('var a = 1;\nexport { a };\na = 2;\n')).toThrow('must end with its only export');
});

test('the modules that nearly every command loads share one chunk', () => {
  const chunks = [...readChunks()].filter(([name]) => !name.includes('worker'));
  const findChunks = (path) => chunks.filter(([, text]) => text.includes(`// ${path}\n`)).map(([name]) => name);
  const coreChunks = findChunks('src/commands/execute.ts');
  expect(coreChunks).toHaveLength(1);
  for (const path of ['src/pipeline/build.ts', 'src/code/queries/callers.ts'])
    expect(findChunks(path)).toEqual(coreChunks);
});
