import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COVERAGE_FORMATS } from '../../../src/analysis/reports/formats/coverage-formats.js';
import { REPORT_FORMATS } from '../../../src/analysis/reports/formats/report-formats.js';
import { loadCoverage, loadReports } from '../../../src/analysis/reports/pinned.js';
import { openRepo } from '../../../src/workspace/repo.js';
import { generateSecrets } from '../../scan/synthetic-secrets.js';
import { CLI, createSandbox } from '../../support/sandbox.js';
import { readToolReport, SHOP_FILES } from '../health/shop.js';

const readCoverage = async (sandbox) => [...(await loadCoverage(await openRepo(sandbox.root))).values()].flat();
const listFindings = async (sandbox) =>
  (await loadReports(await openRepo(sandbox.root))).map(({ name, file, line, rule, severity, message }) =>
    [name, file, line, rule, severity, message].filter(Boolean).join(' '),
  );
const createProjectWithReport = (text, extraFiles = {}) =>
  createSandbox({ ...SHOP_FILES, ...extraFiles, 'web/out/report': text }, { git: false });
const files = ['web/out/report'];
const toWindowsText = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;

const PRICE_COVERAGE = { file: 'web/src/price.ts', covered: '2,5', missed: '3,9-10', isStale: false };
const STOCK_COVERAGE = { file: 'api/shop/stock.py', covered: '1,4-5,7', missed: '6', isStale: false };

test.each([
  ['vitest.lcov', PRICE_COVERAGE],
  ['vitest-istanbul.json', PRICE_COVERAGE],
  ['vitest-cobertura.xml', PRICE_COVERAGE],
  ['coverage-py.lcov', STOCK_COVERAGE],
  ['coverage-py.xml', STOCK_COVERAGE],
  ['go.cover', { file: 'svc/tax/tax.go', covered: '3-4,7', missed: '5-6' }],
])('pins the coverage in %s', async (name, expected) => {
  for (const text of [readToolReport(name), toWindowsText(readToolReport(name))]) {
    const sandbox = createProjectWithReport(text);
    expect((await sandbox.project.pinCoverage({ files })).unmatched).toEqual([]);
    expect((await readCoverage(sandbox)).at(-1)).toMatchObject(expected);
  }
});

const ESLINT_FINDINGS = [
  "eslint web/src/price.ts 9 no-unused-vars warning 'unused' is assigned a value but never used.",
  'eslint web/src/price.ts 9 no-var error Unexpected var, use let or const instead.',
];
const TSC_FINDINGS = ["tsc web/src/price.ts 10 TS2322 error Type 'number' is not assignable to type 'string'."];

test.each([
  ['eslint.json', ESLINT_FINDINGS],
  ['eslint.sarif', ESLINT_FINDINGS],
  ['ruff.sarif', ['ruff api/shop/stock.py 1 F401 error `os` imported but unused']],
  ['tsc.txt', TSC_FINDINGS],
  ['tsc-pretty.txt', TSC_FINDINGS],
  ['pytest-junit.xml', ['junit api/tests/test_stock.py test-failed error test_left: assert 1 == 2']],
  [
    'vitest-junit.xml',
    ['junit web/test/price.test.ts test-failed error rounds <up>: expected 1.5 to be 2 // Object.is equality'],
  ],
  ['npm-audit.json', ['npm-audit web/package.json A-1 error old-parser <1.0.1: Prototype pollution']],
])('pins the findings in %s', async (name, expected) => {
  const banner = name.endsWith('.xml') ? '' : '\n> web@1.0.0 lint\n> lint [src]\n\n';
  for (const text of [readToolReport(name), toWindowsText(banner + readToolReport(name))]) {
    const sandbox = createProjectWithReport(text);
    await sandbox.project.pinReport({ files });
    expect(await listFindings(sandbox)).toEqual(expected);
  }
});

test('pins open SonarQube issues and redacts secrets in their messages', async () => {
  const issue = { project: 'acme:shop', component: 'acme:shop:api/shop/stock.py', line: 5, rule: 'python:S1' };
  const issues = [
    { ...issue, impacts: [{ severity: 'HIGH' }], message: `Revoke ${generateSecrets().github.text}` },
    { ...issue, severity: 'MINOR', message: 'Done.', resolution: 'FIXED' },
  ];
  const sandbox = createProjectWithReport(JSON.stringify({ issues }));
  await sandbox.project.pinReport({ files });
  expect(await listFindings(sandbox)).toEqual([
    'sonarqube api/shop/stock.py 5 python:S1 error Revoke [redacted github credential]',
  ]);
});

const createLcovRecord = (path, lines, name = '') =>
  `TN:${name}\nSF:${path}\n${lines.map((item) => `DA:${item}\n`).join('')}end_of_record\n`;

test('merges LCOV records and preserves per-test coverage', async () => {
  const path = 'C:\\ci\\shop\\web\\src\\price.ts';
  const sandbox = createProjectWithReport(
    createLcovRecord(path, ['2,1', '3,1', '5,0'], 'member') + createLcovRecord(path, ['2,1', '3,0', '5,1'], 'guest'),
  );
  await sandbox.project.pinCoverage({ files });
  expect(await readCoverage(sandbox)).toMatchObject([
    { covered: '2-3,5', missed: '', tests: { guest: '2,5', member: '2-3' } },
  ]);
});

test('reports installed-package and ambiguous paths as unmatched', async () => {
  const unmatched = ['/ci/node_modules/x/index.js', 'lib/a.js'];
  const text = [...unmatched, 'src/price.ts'].map((path) => createLcovRecord(path, ['1,1'])).join('');
  const sandbox = createProjectWithReport(text, { 'index.js': '', 'one/lib/a.js': '', 'two/lib/a.js': '' });
  expect(await sandbox.project.pinCoverage({ files })).toMatchObject({ files: 1, unmatched });
});

test('coverage is outdated by an edit to its file, but not by changed line endings', async () => {
  const sandbox = createProjectWithReport(readToolReport('vitest.lcov'));
  await sandbox.project.pinCoverage({ files });
  sandbox.write({ [PRICE_COVERAGE.file]: toWindowsText(sandbox.read(PRICE_COVERAGE.file)) });
  expect(await readCoverage(sandbox)).toMatchObject([{ isStale: false }]);
  sandbox.edit(PRICE_COVERAGE.file, '0.9', '0.85');
  expect(await readCoverage(sandbox)).toMatchObject([{ isStale: true }]);
});

test('a report that predates the last edit is outdated when pinned', async () => {
  const sandbox = createProjectWithReport(readToolReport('vitest.lcov'));
  utimesSync(join(sandbox.root, files[0]), 1000, 1000);
  expect((await sandbox.project.pinCoverage({ files })).stale).toEqual([PRICE_COVERAGE.file]);
  expect(await readCoverage(sandbox)).toMatchObject([{ isStale: true }]);
});

test.each([
  ['pinCoverage', readToolReport('vitest.lcov').slice(0, 90), 'has no end_of_record'],
  ['pinCoverage', readToolReport('coverage-py.xml').slice(0, -40), 'Cannot parse the input as cobertura'],
  ['pinCoverage', createLcovRecord('src/price.ts', ['two,1']), 'Invalid line number or hit count'],
  ['pinCoverage', createLcovRecord('dist/other.js', ['1,1']), 'covers no file'],
  ['pinReport', '{ "message": "audit endpoint returned an error" }', 'Expected one of: sarif'],
  ['pinReport', '', 'empty'],
])('%s rejects an invalid report and writes nothing (%#)', async (command, text, cause) => {
  const sandbox = createProjectWithReport(text);
  await expect(sandbox.project[command]({ files })).rejects.toThrow(cause);
  expect(sandbox.exists('.metaproject/pinned')).toBe(false);
});

test('an empty report on stdin replaces the previous findings', async () => {
  const sandbox = createProjectWithReport(readToolReport('tsc.txt'));
  await sandbox.project.pinReport({ files });
  const { stdout } = sandbox.run(process.execPath, [CLI, 'pin', 'report', '--format', 'tsc'], { input: '' });
  expect(stdout).toContain('Pinned 0 findings');
  expect(await listFindings(sandbox)).toEqual([]);
});

test('reports the line of a conflict marker in a pinned file', async () => {
  const sandbox = createSandbox({ '.metaproject/pinned/coverage/tests.jsonl': '<<<<<<< ours\n' }, { git: false });
  await expect(readCoverage(sandbox)).rejects.toThrow('tests.jsonl:1: Unresolved merge conflict.');
});

test.each([
  ['"line":9', '"line":"9"', /"line"/],
  ['"message":', '"text":', /message/],
])('a report with %s replaced by %s is rejected, and nothing is pinned', async (from, to, cause) => {
  const sandbox = createProjectWithReport(readToolReport('eslint.json').replace(from, to));
  await expect(sandbox.project.pinReport({ files })).rejects.toMatchObject({
    problems: [{ message: expect.stringMatching(cause) }],
  });
  expect(sandbox.exists('.metaproject/pinned')).toBe(false);
});

test('pins JaCoCo XML and distinguishes modules by group', async () => {
  const source = 'package shop;\nclass Tax {\n  int rate() {\n    return 1;\n  }\n}\n';
  const paths = ['api', 'core'].map((name) => `${name}/src/main/java/shop/Tax.java`);
  const createPackage = (covered) =>
    `<package name="shop"><class name="shop/Tax"/><sourcefile name="Tax.java"><line nr="2" mi="3" ci="0"/><line nr="4" mi="1" ci="${covered}"/></sourcefile></package>`;
  const createReport = (body) =>
    `<?xml version="1.0"?><!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd"><report name="shop">${body}</report>`;
  const aggregate = createReport(
    `<group name="api">${createPackage(2)}</group><group name="core">${createPackage(0)}</group>`,
  );
  const sandbox = createProjectWithReport(aggregate, { [paths[0]]: source, [paths[1]]: source });
  await sandbox.project.pinCoverage({ files });
  expect(await readCoverage(sandbox)).toMatchObject([
    { file: paths[0], covered: '4', missed: '2' },
    { file: paths[1], covered: '', missed: '2,4' },
  ]);
  sandbox.write({ 'core/target/site/jacoco/jacoco.xml': createReport(createPackage(1)) });
  await sandbox.project.pinCoverage({ files: ['core/target/site/jacoco/jacoco.xml'] });
  expect(await readCoverage(sandbox)).toMatchObject([{ file: paths[1], covered: '4' }]);
});

const SARIF_RULES = [{ id: 'R1', defaultConfiguration: { level: 'error' } }];
const createSarif = (results) =>
  JSON.stringify({ runs: [{ tool: { driver: { name: 'lint' }, extensions: [{ rules: SARIF_RULES }] }, results }] });
const createResult = (uri, fields) => ({
  message: { text: 'Text' },
  locations: [{ physicalLocation: { artifactLocation: { uri } } }],
  ...fields,
});

test.each([
  ['file:/ci/web/src/price.ts', { rule: { id: 'R1' } }, 'error'],
  ['file://localhost/ci/web/src/price.ts', { rule: { index: 0, toolComponent: { index: 0 } } }, 'error'],
  ['file:/C:/ci/web/src/price.ts', { ruleId: 'R1', kind: 'informational' }, 'note'],
  ['file://C:/ci/web/src/price.ts', { ruleId: 'R1', kind: 'review', suppressions: null }, 'note'],
])('reads the SARIF result at %s with %j', async (uri, fields, severity) => {
  const sandbox = createProjectWithReport(createSarif([createResult(uri, fields)]));
  await sandbox.project.pinReport({ files });
  expect(await listFindings(sandbox)).toEqual([`lint web/src/price.ts R1 ${severity} Text`]);
});

const createSonarPage = (key) =>
  JSON.stringify({ paging: { total: 2 }, issues: [{ key, rule: 'S1', component: 'shop', message: key }] });

test('pins a SonarQube search only with all of its pages', async () => {
  const sandbox = createProjectWithReport(createSonarPage('one'), { page2: createSonarPage('two') });
  await expect(sandbox.project.pinReport({ files })).rejects.toThrow("only 1 of the search's 2 issues");
  expect(await sandbox.project.pinReport({ files: [...files, 'page2'] })).toMatchObject({ findings: 2 });
});

const PNPM_AUDIT = JSON.stringify({
  advisories: {
    1: {
      module_name: 'a',
      vulnerable_versions: '<2',
      title: 'ReDoS',
      severity: 'moderate',
      url: 'https://example.invalid/A-2',
    },
  },
  metadata: { vulnerabilities: { moderate: 1 } },
});

test("pins pnpm's audit", async () => {
  const sandbox = createProjectWithReport(PNPM_AUDIT);
  await sandbox.project.pinReport({ files });
  expect(await listFindings(sandbox)).toEqual(['npm-audit web/package.json A-2 warning a <2: ReDoS']);
});

test('pins nothing about untracked or excluded files', async () => {
  const sandbox = createSandbox({
    '.metaproject/config.json': '{ "exclude": ["private.ts"] }',
    'a.ts': '',
    'private.ts': '',
  });
  sandbox.commit();
  const results = ['a.ts', 'private.ts', 'scratch.ts'].map((path) => createResult(path, { ruleId: 'R1' }));
  sandbox.write({ 'scratch.ts': '', 'log.sarif': createSarif(results) });
  const { path } = await sandbox.project.pinReport({ files: ['log.sarif'] });
  expect(sandbox.read(path).match(/\w+\.ts/g)).toEqual(['a.ts']);
});

test.each([
  ['pinReport', undefined, createSarif(null), 'lint did not run'],
  ['pinReport', 'junit', '<html></html>', 'root element is not <testsuites>'],
  ['pinReport', 'tsc', 'sh: 1: tsc: not found\n', 'tsc failed without diagnostics'],
  ['pinReport', 'npm-audit', '{ "error": {} }', 'expected "vulnerabilities" or "advisories"'],
  [
    'pinCoverage',
    undefined,
    readToolReport('coverage-py.xml').replaceAll(' filename=', ' path='),
    'no "filename" attribute',
  ],
  ['pinCoverage', 'jacoco', '<report><package name=""><sourcefile/></package></report>', 'no "name" attribute'],
  ['pinCoverage', undefined, `DA:1,1\n${createLcovRecord('src/price.ts', [])}`, 'precedes the first SF'],
])('%s reports the file and the cause of a parse error (%#)', async (command, format, text, cause) => {
  await expect(createProjectWithReport(text).project[command]({ files, format })).rejects.toMatchObject({
    problems: [{ file: files[0], message: expect.stringContaining(cause) }],
  });
});

/** Yields copies of `value` in which one field is missing or has another type. */
function* generateMutations(value) {
  yield* [undefined, null, 7, 'text', [null], {}];
  if (typeof value !== 'object' || value === null) return;
  for (const key of Object.keys(value)) {
    for (const mutation of generateMutations(value[key]))
      yield Object.assign(structuredClone(value), { [key]: mutation });
  }
}

test.each([
  ['sarif', readToolReport('eslint.sarif')],
  ['sarif', readToolReport('ruff.sarif')],
  ['eslint', readToolReport('eslint.json')],
  ['npm-audit', readToolReport('npm-audit.json')],
  ['npm-audit', PNPM_AUDIT],
  ['sonarqube', createSonarPage('one')],
  ['istanbul', readToolReport('vitest-istanbul.json')],
])('no missing or mistyped field causes a TypeError in the %s reader (%#)', (format, text) => {
  const { read } = { ...REPORT_FORMATS, ...COVERAGE_FORMATS }[format];
  const errorNames = new Set();
  for (const mutation of generateMutations(JSON.parse(text))) {
    try {
      read(JSON.stringify(mutation) ?? '');
    } catch (error) {
      errorNames.add(error instanceof TypeError ? error.stack : error.name);
    }
  }
  expect([...errorNames].sort()).toEqual(['Error', 'SyntaxError']);
});
