import { expect, test } from 'vitest';
import { createTaskSandbox, expectRefusal } from './support.js';

const SPRINT = { kind: 'sprint', check: [], scope: [] };

test("a parent's status derives from its children, and closing it requires parentChecks and records its commit range", async () => {
  const sandbox = createTaskSandbox({ '.metaproject/config.json': '{ "tasks": { "parentChecks": ["exit 0"] } }' });
  const { project } = sandbox;
  const { id, path } = await sandbox.add('Sprint', SPRINT);
  const getStatus = async () => (await project.taskShow({ id })).status;
  await expectRefusal(project.taskDone({ id }), 'no criteria');
  const [originalText, from] = [sandbox.read(path), sandbox.commit()];
  const [first, second] = [await sandbox.add('First', { parent: id }), await sandbox.add('Second', { parent: id })];
  expect(await getStatus()).toBe('todo');
  await sandbox.finish(first);
  expect(await getStatus()).toBe('active');
  await project.taskBlock({ id: second.id, reason: 'Waiting' });
  expect(await getStatus()).toBe('blocked');
  await expectRefusal(project.taskDone({ id }), second.id);
  await expectRefusal(project.taskCancel({ id, reason: 'No' }), second.id);
  await project.taskCancel({ id: second.id, reason: 'Not needed' });
  expect(sandbox.read(path)).toBe(originalText);
  expect((await project.taskNext()).closable).toMatchObject([{ id }]);
  await expectRefusal(project.taskDone({ id }), '`exit 0` is pending');
  const to = sandbox.commit();
  await sandbox.finish({ id });
  expect((await project.taskShow({ id })).checkpoint).toMatchObject({
    commits: `${from}..${to}`,
    children: [{ id: first.id, status: 'done' }, { status: 'cancelled' }],
    drift: [],
  });
});

test('changes to a checkpoint are rejected or reported', async () => {
  const sandbox = createTaskSandbox();
  const { project } = sandbox;
  sandbox.commit();
  const { id, path } = await sandbox.add('Sprint', SPRINT);
  const base = await sandbox.finish(await sandbox.add('Base'));
  const child = await sandbox.finish(await sandbox.add('Child', { parent: id, after: [base.id] }));
  await project.taskDone({ id });
  sandbox.commit();
  await expectRefusal(sandbox.add('Late', { parent: id }), `ctx task reopen ${id}`);
  await expectRefusal(project.taskReopen({ id: child.id, reason: 'x' }), `ctx task reopen ${id}`);
  await project.taskReopen({ id: base.id, reason: 'x' });
  await expectRefusal(project.taskAmend({ id: base.id, check: ['exit 0'], reason: 'x' }), 'Its checkpoint depends on');
  const listRulesAfterEdit = async (edit) => {
    sandbox.git('checkout', '--quiet', '.');
    edit();
    return (await sandbox.listFindings()).map(({ rule }) => rule);
  };
  expect(await listRulesAfterEdit(() => {})).toEqual([]);
  expect(await listRulesAfterEdit(() => sandbox.remove(child.path))).toEqual(['task-checkpoint']);
  expect(await listRulesAfterEdit(() => sandbox.edit(child.path, 'status: done', 'status: cancelled'))).toEqual([
    'task-checkpoint',
  ]);
  expect(await listRulesAfterEdit(() => sandbox.edit(path, '..', '...'))).toEqual(['task-edited']);
});

test('a promoted task keeps its criteria, and its children wait for its dependencies', async () => {
  const { project, add, finish } = createTaskSandbox();
  const base = await add('Base');
  const { id } = await add('Big', { after: [base.id] });
  await project.taskPromote({ id });
  const child = await add('Part', { parent: id });
  expect(await project.taskNext()).toMatchObject({ ready: [{ id: base.id }], waitingCount: 1 });
  await expectRefusal(add('Circular', { parent: id, after: [id] }), 'dependency cycle');
  await expectRefusal(project.taskAmend({ id: base.id, after: [child.id] }), 'dependency cycle');
  await finish(base);
  await finish(child);
  await expectRefusal(project.taskDone({ id }), 'has not started');
  await project.taskStart({ id, by: 'lead' });
  await expectRefusal(project.taskReview({ id, pass: true, by: 'maker' }), 'cannot review');
  expect((await finish({ id })).status).toBe('done');
});

test('debt is deferred or resolved, never dropped', async () => {
  const sandbox = createTaskSandbox();
  const { project } = sandbox;
  const sprint = await sandbox.add('Sprint', SPRINT);
  await sandbox.finish(await sandbox.add('Work', { parent: sprint.id }));
  const { id, path } = await sandbox.add('Shortcut', { kind: 'debt', parent: sprint.id });
  await expectRefusal(project.taskCancel({ id, reason: 'Boring' }), 'can only be deferred or completed');
  await expectRefusal(project.taskDone({ id: sprint.id }), id);
  await project.taskDefer({ id, reason: 'After the launch' });
  await project.taskDone({ id: sprint.id });
  expect((await project.taskList()).tasks).toMatchObject([{ id, status: 'deferred' }]);
  sandbox.commit();
  sandbox.edit(path, 'status: deferred', 'status: cancelled');
  expect(await sandbox.listFindings()).toMatchObject([{ rule: 'task-edited' }]);
  sandbox.remove(path);
  expect((await sandbox.listFindings({ changed: true })).map(({ rule }) => rule)).toContain('task-debt-dropped');
  sandbox.git('checkout', '--quiet', '.');
  await project.taskStart({ id, by: 'maker' });
  await project.taskAmend({ id, check: ['exit 0'], reason: 'More to prove' });
  await sandbox.finish({ id });
  expect(await sandbox.listFindings({ changed: true })).toEqual([]);
});
