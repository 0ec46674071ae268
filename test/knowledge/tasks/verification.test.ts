import { expect, test } from 'vitest';
import { generateSecrets } from '../../scan/synthetic-secrets.js';
import { CHECK_COMMAND, createTaskSandbox, expectRefusal } from './support.js';

test('the CLI moves a task from new to done, and reports unmet preconditions', () => {
  const sandbox = createTaskSandbox();
  const { id, path } = sandbox.json(
    'task',
    'new',
    'Refunds',
    '--check',
    CHECK_COMMAND,
    '--criterion',
    'Copy reads well',
  );
  expect(path).toMatch(/^\.metaproject\/tasks\/refunds-\w{4}\.md$/);
  sandbox.ctx('task', 'start', id.slice(0, 8), '--by', 'maker');
  const refused = sandbox.ctx('task', 'done', id);
  expect(refused.status).toBe(1);
  expect(refused.stderr).toContain(`ctx task verify ${id}`);
  expect(refused.stderr).toContain(`ctx task review ${id} --pass --by`);
  expect(sandbox.ctx('task', 'verify', id)).toMatchObject({ status: 0, stderr: `$ ${CHECK_COMMAND}\n` });
  sandbox.ctx('task', 'review', id, '--pass', '--by', 'reviewer');
  expect(sandbox.json('task', 'done', id).status).toBe('done');
});

test('a task cannot start without criteria, before its dependencies, while blocked, or twice', async () => {
  const { project, add, finish } = createTaskSandbox();
  const startTask = ({ id }, extraOptions) => project.taskStart({ id, by: 'maker', ...extraOptions });
  await expectRefusal(startTask(await add('Vague', { check: [] })), 'has no criteria', '--check');
  const first = await add('First');
  const second = await add('Second', { after: [first.id] });
  await expectRefusal(startTask(second), first.id, 'not done');
  await expectRefusal(project.taskVerify({ id: second.id }), 'has not started');
  await finish(first);
  await project.taskBlock({ id: second.id, reason: 'No API key yet' });
  await expectRefusal(startTask(second), 'No API key yet', 'ctx task unblock');
  await project.taskUnblock({ id: second.id });
  await startTask(second);
  await expectRefusal(startTask(second, { by: 'other' }), 'already in progress, assigned to maker');
  await startTask(second, { by: 'other', takeOver: true });
  await expectRefusal(project.taskReview({ id: second.id, pass: true, by: 'other' }), 'cannot review');
});

test('a failing check is not evidence, and a later failure replaces a pass', async () => {
  const sandbox = createTaskSandbox({ 'src/ui/flag.txt': 'up' });
  const { id } = await sandbox.startNewTask('Flag', { check: ['git grep -q --untracked up -- src/ui/flag.txt'] });
  expect((await sandbox.project.taskVerify({ id })).passed).toBe(true);
  sandbox.write({ 'src/ui/flag.txt': 'down' });
  expect(await sandbox.project.taskVerify({ id })).toMatchObject({ passed: false, runs: [{ exitCode: 1 }] });
  await expectRefusal(sandbox.project.taskDone({ id }), 'failed');
});

test.each([
  ['an edit', (sandbox) => sandbox.write({ 'src/pay/state.txt': 'good still\n' })],
  ['a new file', (sandbox) => sandbox.write({ 'src/pay/.new': '' })],
  ['a deletion', (sandbox) => sandbox.remove('src/pay/logo.bin')],
  ['a byte of a binary file', (sandbox) => sandbox.write({ 'src/pay/logo.bin': Buffer.from([0, 0xfe]) })],
])('evidence and reviews go stale after %s in scope', async (_, change) => {
  const sandbox = createTaskSandbox({ 'src/pay/logo.bin': Buffer.from([0, 0xff]) });
  const { id } = await sandbox.startNewTask('Refunds', { criterion: ['Reads well'] });
  await sandbox.project.taskVerify({ id });
  await sandbox.project.taskReview({ id, pass: true, by: 'reviewer' });
  change(sandbox);
  await expectRefusal(sandbox.project.taskDone({ id }), `\`${CHECK_COMMAND}\` is stale`, '"Reads well" is stale');
});

test('evidence stays valid after out-of-scope edits, a commit and a CRLF checkout, and a done task stays done', async () => {
  const sandbox = createTaskSandbox();
  const { id, path } = await sandbox.startNewTask('Refunds');
  await sandbox.project.taskVerify({ id });
  sandbox.commit();
  const crlf = `\ufeff${sandbox.read(path).replaceAll('\n', '\r\n')}`;
  sandbox.write({ 'src/ui/page.txt': 'other', 'src/pay/state.txt': 'good\r\n', [path]: crlf });
  await sandbox.project.taskDone({ id });
  expect(sandbox.read(path)).not.toMatch(/[^\r]\n/);
  sandbox.write({ 'src/pay/state.txt': 'bad' });
  expect(await sandbox.project.taskShow({ id })).toMatchObject({ status: 'done', checks: [{ state: 'passed' }] });
  expect(await sandbox.listFindings()).toEqual([]);
});

test.each([[[]], [['src/pay/**', 'src/typo/**']]])(
  'the scope %j covers the entire tree except .metaproject',
  async (scope) => {
    const sandbox = createTaskSandbox();
    const { id } = await sandbox.startNewTask('Refunds', { scope });
    await sandbox.project.taskVerify({ id });
    sandbox.write({ '.metaproject/wiki/page.md': '# Page\n' });
    expect((await sandbox.project.taskShow({ id })).unmetPreconditions).toEqual([]);
    sandbox.write({ 'src/ui/page.txt': 'other' });
    await expectRefusal(sandbox.project.taskDone({ id }), 'stale');
  },
);

test('a check that modifies files in scope passes only if a rerun leaves them unchanged', async () => {
  const sandbox = createTaskSandbox();
  const idempotentTask = await sandbox.startNewTask('Settles', { check: ['echo built> src/pay/out.txt'] });
  expect((await sandbox.project.taskVerify({ id: idempotentTask.id })).passed).toBe(true);
  const { id } = await sandbox.startNewTask('Grows', { check: ['echo more>> src/pay/out.txt'] });
  expect((await sandbox.project.taskVerify({ id })).runs).toMatchObject([
    { result: 'unsettled', changedFiles: ['src/pay/out.txt'] },
  ]);
  await expectRefusal(sandbox.project.taskDone({ id }), 'failed');
});

test('evidence stores a short, redacted output tail, and a check has a timeout', async () => {
  const secret = generateSecrets().github.text;
  const script = `for (let i = 0; i < 999; i++) console.log('line', i); console.log('${secret}', process.cwd()); setInterval(() => {}, 999)`;
  const sandbox = createTaskSandbox({ 'noisy.cjs': script });
  const { id, path } = await sandbox.startNewTask('Noisy', { check: ['node noisy.cjs'] });
  expect((await sandbox.project.taskVerify({ id, timeout: 2 })).runs[0].result).toBe('timeout');
  expect(sandbox.read(path)).toContain('line 998');
  for (const omittedText of [secret, sandbox.root, 'line 900']) expect(sandbox.read(path)).not.toContain(omittedText);
  await expectRefusal(sandbox.project.taskDone({ id }), 'failed');
});

test('requiredChecks apply to tasks whose scope overlaps their paths', async () => {
  const tasks = { requiredChecks: [{ paths: ['src/ui'], check: 'exit 3' }] };
  const sandbox = createTaskSandbox({ '.metaproject/config.json': JSON.stringify({ tasks }) });
  expect((await sandbox.finish(await sandbox.add('Pay'))).status).toBe('done');
  await expectRefusal(sandbox.finish(await sandbox.add('Both', { scope: ['src'] })), '`exit 3` failed');
});

test('amending invalidates verification, also in dependents, and reopens finished dependents', async () => {
  const { project, add, finish, startNewTask, read } = createTaskSandbox();
  const base = await finish(await add('Base'));
  const finished = await finish(await add('Finished', { after: [base.id] }));
  const active = await startNewTask('Active', { after: [finished.id], criterion: ['Reads well'] });
  await project.taskVerify({ id: active.id });
  await project.taskReview({ id: active.id, pass: true, by: 'reviewer' });
  const amendment = { id: base.id, check: ['exit 0'], drop: [CHECK_COMMAND] };
  await expectRefusal(project.taskAmend({ ...amendment, reason: 'x' }), 'ctx task reopen');
  await project.taskReopen({ id: base.id, reason: 'Missed a case' });
  await expectRefusal(project.taskDone({ id: base.id }), 'invalidated');
  await expect(project.taskAmend(amendment)).rejects.toThrow('--reason is required');
  await project.taskAmend({ ...amendment, reason: 'The old check was wrong' });
  expect(read(base.path)).toContain('The old check was wrong');
  await finish(base);
  await expectRefusal(project.taskDone({ id: finished.id }), 'invalidated');
  await finish(finished);
  await expectRefusal(
    project.taskDone({ id: active.id }),
    `\`${CHECK_COMMAND}\` is invalidated`,
    '"Reads well" is invalidated',
  );
});

test.each([
  ['a weaker check', /checks:.*/, 'checks: [exit 0]'],
  ['a narrower scope', 'src/pay/**', 'src/ui/**'],
  ['another maker', '[maker]', '[other]'],
  ['no seal', /frozen:.*\n/, ''],
  ['no trace of the start', /status: active([\s\S]*)makers:.*\nfrozen:.*\n/, 'status: todo$1'],
  ['a status of done', 'status: active', 'status: done'],
])('a manual edit (%s) fails done and the gate until it is amended', async (_, from, to) => {
  const sandbox = createTaskSandbox();
  const { id, path } = await sandbox.startNewTask('Refunds');
  await sandbox.project.taskVerify({ id });
  sandbox.write({ [path]: sandbox.read(path).replace(from, to) });
  await expectRefusal(sandbox.project.taskDone({ id }), 'edited manually', 'ctx task amend');
  await expectRefusal(
    sandbox.project.taskStart({ id: (await sandbox.add('Later', { after: [id] })).id, by: 'maker' }),
    'not done',
  );
  expect(await sandbox.listFindings()).toMatchObject([{ rule: 'task-edited', severity: 'error', file: path }]);
  await sandbox.project.taskAmend({ id, reason: 'Agreed' });
  expect(await sandbox.listFindings()).toEqual([]);
  await expectRefusal(sandbox.project.taskDone({ id }));
});

test('a failed result that is manually changed to passed is invalid', async () => {
  const sandbox = createTaskSandbox();
  const { id, path } = await sandbox.startNewTask('Refunds', { check: ['exit 1'] });
  await sandbox.project.taskVerify({ id });
  sandbox.edit(path, 'result: failed', 'result: passed');
  await expectRefusal(sandbox.project.taskDone({ id }), 'invalidated');
});

test('the gate detects frozen criteria that were replaced together with the start metadata', async () => {
  const sandbox = createTaskSandbox();
  const { id, path } = await sandbox.startNewTask('Refunds');
  sandbox.commit();
  sandbox.write({ [path]: `---\nid: ${id}\nchecks: exit 0\n---\n# Refunds\n` });
  await sandbox.finish({ id });
  expect(await sandbox.listFindings({ changed: true })).toMatchObject([{ rule: 'task-edited', file: path }]);
});
