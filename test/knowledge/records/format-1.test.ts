// fixtures/format-1 contains every kind of authored and pinned file in format version 1. Users have committed such
// files, so never edit the fixture to make a test pass: every later version must read the entire fixture, with its
// digests and fingerprints still valid.
import { chmodSync, cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { loadCoverage, loadReports } from '../../../src/analysis/reports/pinned.js';
import { loadCanon } from '../../../src/knowledge/canon/canon.js';
import { openRepo } from '../../../src/workspace/repo.js';
import { CLI, createSandbox } from '../../support/sandbox.js';

const RETRY_LIMIT_ID = 'CAN-89EX9SK2SHH6';
const toWindowsText = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;

describe.each([
  ['as written', (text) => text],
  ['with CRLF and a byte-order mark', toWindowsText],
])('format 1, %s', (_, convertText) => {
  function createFixtureProject() {
    const sandbox = createSandbox();
    cpSync('test/fixtures/format-1', sandbox.root, { recursive: true });
    const paths = readdirSync(join(sandbox.root, '.metaproject'), { recursive: true }).map(
      (item) => `.metaproject/${item}`,
    );
    for (const path of paths.filter((item) => /\.(md|jsonl?)$/.test(item)))
      sandbox.write({ [path]: convertText(sandbox.read(path)) });
    // Recreates the entries that a fixture directory cannot portably store, as they were when the evidence was
    // recorded.
    chmodSync(join(sandbox.root, 'tools/deploy.sh'), 0o755);
    symlinkSync('deploy.sh', join(sandbox.root, 'tools/current'));
    mkdirSync(join(sandbox.root, 'tools/library'));
    sandbox.git('add', '--all');
    sandbox.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},tools/library`);
    return sandbox;
  }

  test('the config, the baseline and pinned data', async () => {
    const sandbox = createFixtureProject();
    const repo = await openRepo(sandbox.root);
    expect(repo.config).toMatchObject(parse(sandbox.read('.metaproject/config.json').trim()));
    expect(await sandbox.project.gate()).toMatchObject({ passed: true, findings: [], baselined: 1 });
    expect((await loadCoverage(repo)).get('src/pay/retry.ts')).toMatchObject([
      { name: 'tests', covered: '1-2,5', missed: '3', tests: { caps: '1-2,5' }, isStale: false },
    ]);
    expect(await loadReports(repo)).toMatchObject([
      { name: 'tsc', file: 'src/db/pool.ts', line: 1, rule: 'TS2304', severity: 'error', isStale: false },
    ]);
  });

  test('canon', async () => {
    const canon = await loadCanon(await openRepo(createFixtureProject().root));
    const listRelations = (record) => record.relations.map(({ kind, text }) => `${kind} ${canon.find(text).title}`);
    expect(canon.records.map((item) => [`${item.status} ${item.type}: ${item.title}`, ...listRelations(item)])).toEqual(
      [
        ['proposed design: Backoff', 'amends Retry limit'],
        ['draft prompt: Explain a failed charge', 'related Retry limit'],
        ['accepted decision: Pages do not query', 'supersedes Pages may query', 'dependsOn Retry limit'],
        ['superseded decision: Pages may query', 'supersededBy Pages do not query'],
        ['accepted roadmap: Reliable payments'],
        ['accepted requirement: Retry limit', 'implements Reliable payments'],
      ],
    );
    expect(canon.records[0].importedFrom).toBe('specs/backoff/design.md');
    expect(canon.records[2].rules).toMatchObject([
      { from: ['src/ui/**'], to: ['src/db/**', 'pg'], except: ['src/ui/admin/**'], allowTypes: true },
    ]);
    expect(canon.find(RETRY_LIMIT_ID)).toMatchObject({
      tags: ['payments'],
      governs: [{ text: 'src/pay/retry.ts#retry' }],
      tickets: [{ text: 'PAY-12' }],
    });
  });

  test('memories, whose fingerprints still detect changed code, and the wiki', async () => {
    const sandbox = createFixtureProject();
    const listMemories = async (request) => (await sandbox.project.memoryList(request)).records;
    expect(await listMemories({ all: true })).toMatchObject([
      { title: 'Five is unexplained', status: 'active', outdated: false },
      { type: 'incident', status: 'retired', ended: '2027-01-04', reason: 'The host is gone' },
      {
        ...{ type: 'constraint', confidence: 'high', tags: ['payments'], source: 'PAY-31', by: 'maker' },
        ...{ recorded: '2027-01-04', confirmed: '2027-01-04', validFrom: '2024-01-02', validUntil: '2999-12-31' },
        ...{ about: ['src/pay/retry.ts#retry', 'src/db'], outdated: false, unfingerprintedCitations: [] },
      },
      { title: 'Three attempts are enough', status: 'superseded' },
      { title: 'Tools are Python', about: ['tools/*.py'], outdated: false, unfingerprintedCitations: [] },
      { title: 'Tools settle each charge alone', outdated: false, unfingerprintedCitations: [] },
    ]);
    sandbox.edit('src/db/pool.ts', '=> sql', '=> sql.trim()');
    expect(await listMemories({ outdated: true })).toMatchObject([{ changedCitations: ['src/db'] }]);
    expect((await sandbox.project.wikiList({ tag: ['payments'] })).records).toMatchObject([
      { id: 'WIK-EH8Q1A9W2YG7', title: 'How a charge is retried' },
    ]);
  });

  test('tasks and reviews, whose verification is still valid', async () => {
    const { project } = createFixtureProject();
    expect(
      (await project.taskList({ all: true })).tasks.map((item) => `${item.status} ${item.kind}: ${item.title}`),
    ).toEqual([
      'done milestone: First release',
      'done task: Cap the retries',
      'deferred debt: Share the limit',
      'active task: Pool the connections',
      'blocked task: Add refunds',
      'active task: Ship the tools',
    ]);
    expect((await project.taskShow({ id: 'first-release' })).checkpoint.children).toHaveLength(2);
    expect(await project.reviewShow({ id: 'REV-05RM' })).toMatchObject({
      ...{ task: 'TASK-BE68DMX6R3XZ', by: 'reviewer', verdict: 'pass' },
      findings: [
        { severity: 'blocker', at: 'src/pay/retry.ts:2', disposition: 'accepted', note: 'The memory says why' },
      ],
    });
    await project.taskDone({ id: 'pool' });
    expect((await project.taskShow({ id: 'pool' })).status).toBe('done');
  });

  test('evidence and a review whose scope has an executable, a symlink and a submodule', async () => {
    const sandbox = createFixtureProject();
    const getTaskStatus = () => sandbox.project.taskShow({ id: 'ship' });
    expect(await getTaskStatus()).toMatchObject({ checks: [{ state: 'passed' }], criteria: [{ state: 'passed' }] });
    await sandbox.project.taskVerify({ id: 'ship' });
    expect(await getTaskStatus()).toMatchObject({ unmetPreconditions: [] });
    sandbox.edit('tools/deploy.sh', '$#', '$1');
    expect(await getTaskStatus()).toMatchObject({ checks: [{ state: 'stale' }], criteria: [{ state: 'stale' }] });
  });

  test('installed git hooks, which build and run the gate', () => {
    const sandbox = createFixtureProject();
    for (const name of readdirSync(join(sandbox.root, 'git-hooks'))) {
      // The fixture has placeholders for the two absolute paths.
      const script = sandbox
        .read(`git-hooks/${name}`)
        .replaceAll('NODE_PATH', process.execPath)
        .replaceAll('CLI_PATH', CLI);
      sandbox.write({ [`.git/hooks/${name}`]: script });
      chmodSync(join(sandbox.root, '.git/hooks', name), 0o755);
    }
    sandbox.commit();
    expect(sandbox.git('ls-files', '.metaproject/generated')).toContain('canon.md');
    sandbox.write({ 'src/ui/list.ts': "import { query } from '../db/pool';\n" });
    expect(() => sandbox.commit()).toThrow('canon-forbidden-import');
  });
});
