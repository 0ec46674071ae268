import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox, createTemporaryDirectory } from '../support/sandbox.js';
import { readGroundTruth, writeGroundTruth } from './support/json-lines.mjs';
import { isInstalled, runScript, runScriptForJson } from './support/run-script.js';

const createTest = (name, body) =>
  `import { test } from 'vitest';\nimport { ${name} } from './lib';\ntest('case', () => { ${body}; });\n`;
const TYPESCRIPT_FILES = {
  'lib.ts': `
    interface Erased {
      count: number;
    }
    export function parse() {
      return 1;
    }
    export const load = () => parse();
    export function initialize() {}
    initialize();`,
  'a.test.ts': createTest('parse', 'parse()'),
  'b.test.ts': createTest('load', 'load()'),
};

function recordTrace(script, sandbox) {
  const tracePath = join(createTemporaryDirectory(), 'trace.jsonl');
  const { status, stdout, stderr } = runScript(script, sandbox.root, tracePath);
  expect(status, stdout + stderr).toBe(0);
  return readGroundTruth(tracePath);
}

function writeTrace(sandbox, rows) {
  const tracePath = join(createTemporaryDirectory(), 'trace.jsonl');
  writeGroundTruth(tracePath, { commit: sandbox.commit(), testFiles: ['a.test.ts', 'b.test.ts'] }, rows);
  return tracePath;
}

test('trace:vitest records original lines, and omits calls made while modules load', () => {
  const sandbox = createSandbox(TYPESCRIPT_FILES);
  const commit = sandbox.commit();
  symlinkSync(resolve('node_modules'), join(sandbox.root, 'node_modules'), 'junction');
  const { header, rows } = recordTrace('trace:vitest', sandbox);
  expect(header).toMatchObject({ commit, testFiles: ['a.test.ts', 'b.test.ts'] });
  expect(rows).toEqual([
    { file: 'lib.ts', line: 4, name: 'parse', tests: ['a.test.ts', 'b.test.ts'] },
    { file: 'lib.ts', line: 7, name: 'load', tests: ['b.test.ts'] },
  ]);
});

test.skipIf(!isInstalled('pytest', '--version'))('trace:pytest records the line of a decorated function', () => {
  const sandbox = createSandbox({
    'lib.py':
      'def parse(): pass\n@(lambda function: function)\ndef load(): parse()\ndef initialize(): pass\ninitialize()\n',
    'test_a.py': 'import lib\ndef test_a(): lib.parse()\n',
    'test_b.py': 'import lib\ndef test_b(): assert lib.load()\n',
  });
  sandbox.commit();
  expect(recordTrace('trace:pytest', sandbox).rows).toEqual([
    { file: 'lib.py', line: 1, name: 'parse', tests: ['test_a.py', 'test_b.py'] },
    { file: 'lib.py', line: 3, name: 'load', tests: ['test_b.py'] },
  ]);
});

test('eval:tests counts a function that ctx cannot find as a miss', () => {
  const sandbox = createSandbox(TYPESCRIPT_FILES);
  const tracePath = writeTrace(sandbox, [
    { file: 'lib.ts', line: 7, name: 'load', tests: ['b.test.ts'] },
    { file: 'missing.ts', line: 1, name: 'missing', tests: ['a.test.ts', 'b.test.ts'] },
  ]);
  expect(runScriptForJson('eval:tests', sandbox.root, tracePath)).toMatchObject([
    { functions: 2, hitAt1: 50, hitAt3: 50, recall: 50, selected: 25, executing: 75, importing: 50 },
  ]);
});

test('fit:tests raises the cost of a call when indirect callers never execute the function', () => {
  const sandbox = createSandbox(TYPESCRIPT_FILES);
  const tracePath = writeTrace(
    sandbox,
    Array(2).fill({ file: 'lib.ts', line: 4, name: 'parse', tests: ['a.test.ts'] }),
  );
  const { weights, scores } = runScriptForJson('fit:tests', sandbox.root, tracePath);
  const findWeight = (name) => weights.find((weight) => weight.name === name);
  expect(findWeight('EDGE_COST.call').fitted).toBeGreaterThan(findWeight('EDGE_COST.call').current);
  expect(findWeight('EDGE_COST.decorator').fitted).toBe(findWeight('EDGE_COST.decorator').current);
  expect(scores[1].logLoss).toBeLessThan(scores[0].logLoss);
});
