import { expect, test } from 'vitest';
import { createTaskSandbox, expectRefusal } from '../../knowledge/tasks/support.js';

test('a reviewer must not be an assignee, and a failing review requires a finding', async () => {
  const { project, startNewTask } = createTaskSandbox();
  const { id } = await startNewTask('Refunds');
  await expectRefusal(project.taskReview({ id, pass: true, by: ' Maker ' }), 'cannot review');
  await expectRefusal(project.reviewNew({ task: id, by: 'MAKER' }), 'cannot review');
  await expectRefusal(project.taskReview({ id, fail: true, by: 'reviewer' }), '--fail requires a --finding');
  await expect(project.taskReview({ id, by: 'reviewer' })).rejects.toThrow('exactly one of --pass and --fail');
  const review = await project.reviewNew({ task: id, by: 'reviewer' });
  await expectRefusal(project.reviewClose({ id: review.id, fail: true }), 'has no open finding');
  await expectRefusal(project.reviewClose({ id: review.id, pass: true, by: 'maker' }), 'cannot review');
});

test('an open blocker prevents completion until a change or a reviewer resolves it', async () => {
  const sandbox = createTaskSandbox();
  const { project } = sandbox;
  const task = await sandbox.startNewTask('Refunds');
  const { id } = await project.reviewNew({ task: task.id, by: 'reviewer' });
  await project.reviewAdd({ id, text: 'Charges twice', severity: 'blocker', at: 'src/pay/state.txt:1' });
  const { next } = await project.reviewAdd({ id, text: 'Odd name', severity: 'minor' });
  expect(next).toContain(`ctx review close ${id} --fail`);
  await expectRefusal(sandbox.finish(task), 'src/pay/state.txt:1: Charges twice', `ctx review resolve ${id} 1`);
  await expectRefusal(project.reviewClose({ id, pass: true }), 'blocker 1 is open');
  await expectRefusal(project.reviewResolve({ id, finding: '1' }), 'no file in the scope');
  await expectRefusal(
    project.reviewResolve({ id, finding: '1', as: 'invalid', note: 'No', by: 'maker' }),
    'a reviewer who is not assigned',
  );
  await expectRefusal(project.reviewResolve({ id, finding: '1', into: 'debt' }), 'a reviewer who is not assigned');
  sandbox.write({ 'src/pay/state.txt': 'good, once\n' });
  await project.reviewResolve({ id, finding: '1' });
  expect((await sandbox.finish(task)).status).toBe('done');
});

test('each criterion follows its latest verdict', async () => {
  const { project, startNewTask } = createTaskSandbox();
  const { id } = await startNewTask('Refunds', { check: [], criterion: ['Reads well', 'Looks right'] });
  await project.taskReview({ id, pass: true, by: 'writer', criterion: ['1'] });
  await expectRefusal(project.taskDone({ id }), '"Looks right" is pending');
  await project.taskReview({ id, pass: true, by: 'designer' });
  const failed = await project.taskReview({ id, fail: true, by: 'writer', finding: ['Typo'], criterion: ['1'] });
  await project.reviewResolve({ id: failed.id, finding: '1', as: 'accepted', note: 'Harmless', by: 'writer' });
  expect((await project.taskShow({ id })).criteria).toMatchObject([{ state: 'failed' }, { state: 'passed' }]);
  await project.taskReview({ id, pass: true, by: 'writer', criterion: ['1'] });
  expect((await project.taskDone({ id })).status).toBe('done');
});

test('a hand-written review can block but not approve, and a merge conflict in it fails done', async () => {
  const sandbox = createTaskSandbox();
  const { id } = await sandbox.startNewTask('Refunds', { check: [], criterion: ['Reads well'] });
  const path = '.metaproject/reviews/mine.md';
  const frontMatter = `task: ${id}\nby: reviewer\nverdict: pass\ncovers: Reads well\nfindings: [{severity: blocker, text: Slow}]`;
  sandbox.write({ [path]: `---\n${frontMatter}\n---\n` });
  await expectRefusal(sandbox.project.taskDone({ id }), 'Slow', 'invalidated');
  await sandbox.project.taskReview({ id, pass: true, by: 'reviewer' });
  sandbox.write({ [path]: `---\n${frontMatter}\n---\n<<<<<<< HEAD\n` });
  await expect(sandbox.project.taskDone({ id })).rejects.toThrow(`${path}:8: Unresolved merge conflict`);
});

test('any change can be reviewed, with locations that exist', async () => {
  const sandbox = createTaskSandbox();
  const base = sandbox.commit();
  sandbox.git('switch', '--quiet', '--create', 'work');
  sandbox.write({ 'src/ui/page.ts': 'export function show() {}\n' });
  sandbox.commit();
  const { id } = await sandbox.project.reviewNew({ base: 'main', by: 'reviewer' });
  await expectRefusal(sandbox.project.reviewAdd({ id, text: 'x', at: 'src/ui/page.ts:2' }), 'has 1 line');
  await expectRefusal(
    sandbox.project.reviewAdd({ id, text: 'x', at: 'src/ui/paeg.ts' }),
    'Did you mean src/ui/page.ts?',
  );
  await sandbox.project.reviewAdd({ id, text: 'Shows nothing', at: '.\\src\\ui\\page.ts:1' });
  await sandbox.project.reviewClose({ id, fail: true });
  await expectRefusal(sandbox.project.reviewAdd({ id, text: 'Late' }), 'closed');
  expect(await sandbox.project.reviewShow({ id })).toMatchObject({
    base,
    verdict: 'fail',
    body: expect.stringContaining('src/ui/page.ts'),
    findings: [{ severity: 'major', at: 'src/ui/page.ts:1', disposition: 'open' }],
  });
  expect((await sandbox.project.reviewList()).reviews).toMatchObject([{ id }]);
});

test('a finding can become a task', async () => {
  const { project } = createTaskSandbox();
  const { id } = await project.reviewNew({ title: 'Payments', by: 'reviewer' });
  await project.reviewAdd({ id, text: 'Retries never stop. They hide outages.', at: 'src/pay/state.txt:1' });
  const [{ disposition, became }] = (await project.reviewResolve({ id, finding: '1', into: 'debt' })).findings;
  expect(disposition).toBe('deferred');
  expect(await project.taskShow({ id: became[0] })).toMatchObject({
    title: 'Retries never stop',
    kind: 'debt',
    scope: ['src/pay/state.txt'],
    body: expect.stringContaining(id),
  });
  expect((await project.reviewList()).reviews).toHaveLength(1);
});

test('a finding can become a memory about the code that it cites, and stays open', async () => {
  const { project } = createTaskSandbox({ 'src/pay/retry.ts': 'export function retry() {}\n' });
  const { id } = await project.reviewNew({ title: 'Payments', by: 'reviewer' });
  await project.reviewAdd({ id, text: 'Retries need a key', at: 'src/pay/retry.ts:1' });
  const [{ disposition, became }] = (await project.reviewResolve({ id, finding: '1', into: 'memory' })).findings;
  expect(disposition).toBe('open');
  expect((await project.why({ target: 'src/pay/retry.ts' })).records).toMatchObject([{ id: became[0] }]);
});
