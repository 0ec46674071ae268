import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox, createTemporaryDirectory } from '../support/sandbox.js';
import { scoreCalls } from './support/graph-scores.mjs';
import { readGroundTruth, writeGroundTruth } from './support/json-lines.mjs';
import { isInstalled, runScript, runScriptForJson } from './support/run-script.js';

function produceTruth(script, files) {
  const sandbox = createSandbox(files);
  sandbox.commit();
  const truthPath = join(createTemporaryDirectory(), 'graph.jsonl.gz');
  const { status, stderr } = runScript(script, sandbox.root, truthPath);
  expect(status, stderr).toBe(0);
  const { header, rows } = readGroundTruth(truthPath);
  const formatLocation = ({ file, line }) => `${file}:${line}`;
  const descriptions = rows.map((row) =>
    [row.kind, formatLocation(row), row.name ?? row.target, ...(row.targets ?? []).map(formatLocation)].join(' '),
  );
  return { sandbox, truthPath, header, rows, descriptions };
}

test('truth:typescript records static calls, and eval:graph counts each disagreement', () => {
  const { sandbox, truthPath, header, rows, descriptions } = produceTruth('truth:typescript', {
    'a.ts': 'export class Pool {\n  close() {}\n}\nexport const open = () => new Pool();\n',
    'b.ts':
      "import { open } from './a';\nexport function run(callback: () => void) {\n  open().close();\n  callback();\n  Math.abs(1);\n  open().close(close());\n}\n",
  });
  expect(descriptions).toEqual([
    'def a.ts:1 Pool',
    'def a.ts:2 close',
    'def a.ts:4 open',
    'call a.ts:4 Pool a.ts:1',
    'import b.ts:1 a.ts',
    'def b.ts:2 run',
    'call b.ts:3 close a.ts:2',
    'call b.ts:3 open a.ts:4',
    'call b.ts:5 abs',
    'call b.ts:6 open a.ts:4',
  ]);

  const alteredRows = rows
    .filter(({ kind, name }) => kind !== 'def' || name !== 'run')
    .map((row) =>
      row.kind === 'call' && row.name === 'close' ? { ...row, targets: [{ file: 'a.ts', line: 9 }] } : row,
    );
  const alteredPath = join(createTemporaryDirectory(), 'altered.jsonl');
  writeGroundTruth(alteredPath, header, [...alteredRows, { kind: 'import', file: 'a.ts', target: 'b.ts' }]);
  expect(runScriptForJson('eval:graph', sandbox.root, truthPath, sandbox.root, alteredPath)).toMatchObject([
    { calls: 3, precision: 100, recall: 100, externalLinked: 0, definitionPrecision: 100, importRecall: 100 },
    { calls: 3, precision: 66.7, recall: 66.7, definitionPrecision: 75, definitionRecall: 100, importRecall: 50 },
  ]);
});

test('a repeated call counts once, a candidate is not certain, and an unknown site is not scored', () => {
  const createCall = (line, name, targetLines, certain) => ({
    file: 'a.ts',
    line,
    name,
    certain,
    targets: targetLines.map((line) => ({ file: 'b.ts', line })),
  });
  const { figures } = scoreCalls(
    [createCall(1, 'f', [1]), createCall(2, 'f', [1]), createCall(3, 'g', [2]), createCall(4, 'external', [])],
    [
      createCall(1, 'f', [1], true),
      createCall(3, 'g', [2, 3], false),
      createCall(4, 'external', [4], true),
      createCall(5, 'unknown', [5], true),
    ],
  );
  expect(figures).toEqual({
    calls: 2,
    precision: 50,
    recall: 50,
    candidateRecall: 100,
    externalLinked: 100,
    meanCandidates: 2,
  });
});

test.skipIf(!isInstalled('go', 'version'))('truth:go resolves calls across packages', () => {
  const { descriptions } = produceTruth('truth:go', {
    'go.mod': 'module example.invalid/app\n\ngo 1.18\n',
    'main.go': 'package main\nimport "example.invalid/app/pool"\nfunc main() { println(pool.Open()) }\n',
    'pool/pool.go': 'package pool\nimport "unicode/utf8"\nfunc Open() int { return utf8.RuneLen(1) }\n',
  });
  expect(descriptions).toEqual([
    'def main.go:3 main',
    'call main.go:3 Open pool/pool.go:3',
    'def pool/pool.go:3 Open',
    'call pool/pool.go:3 RuneLen',
  ]);
});

test.skipIf(!isInstalled('javac', '-version'))('truth:java resolves overloads and constructors', () => {
  const { descriptions } = produceTruth('truth:java', {
    'Pool.java':
      'class Pool {\n  void add(int count) {}\n  @Deprecated\n  void add(String name) {\n    new Pool().add(name.length());\n  }\n}\n',
  });
  expect(descriptions).toEqual([
    'def Pool.java:1 Pool',
    'def Pool.java:2 add',
    'def Pool.java:4 add',
    'call Pool.java:5 add Pool.java:2',
    'call Pool.java:5 Pool Pool.java:1',
    'call Pool.java:5 length',
  ]);
});

test('a producer rejects uncommitted changes, and a scorer rejects a missing argument', () => {
  const sandbox = createSandbox({ 'a.py': '' });
  sandbox.commit();
  sandbox.write({ 'a.py': 'count = 1\n' });
  expect(runScript('trace:pytest', sandbox.root, join(sandbox.root, 'trace.jsonl')).stderr).toContain(
    'uncommitted changes',
  );
  expect(runScript('eval:graph', sandbox.root)).toMatchObject({ status: 2, stderr: expect.stringContaining('Usage:') });
});
