import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openProject } from '../../../dist/index.js';
import validateArtifact from '../../../schemas/tasks.schema.json?validator';
import { createTaskSandbox, expectRefusal } from './support.js';

const TASK_PATH = '.metaproject/tasks/mine.md';

test('a hand-written task can be completed, keeps its formatting, and may list criteria in its body', async () => {
  const text = '# Tidy __init__.py\n\n## Acceptance Criteria\n\n* [ ] `exit 0`\n* [ ] It reads\n  well\n';
  const sandbox = createTaskSandbox({ [TASK_PATH]: `---\n# Ours\nassignee: maker\nScope: ./src/pay/\n---\n${text}` });
  await sandbox.project.taskStart({ id: 'mine', by: 'maker' });
  sandbox.edit(TASK_PATH, '[ ] `exit', '[x] `exit');
  await sandbox.project.taskReview({ id: 'mine', pass: true, by: 'reviewer' });
  await sandbox.finish({ id: 'mine' });
  expect(sandbox.read(TASK_PATH)).toMatch(/^---\n# Ours\nassignee: maker\nScope: \.\/src\/pay\/\n/);
  expect(sandbox.read(TASK_PATH).endsWith(text.replace('[ ]', '[x]'))).toBe(true);
  expect(await sandbox.project.taskShow({ id: 'mine' })).toMatchObject({
    checks: [{ command: 'exit 0' }],
    criteria: [{ text: 'It reads well' }],
  });
});

test.each([
  ['---\ncheck: exit 0\n---\n', 'record-invalid', 2, 'Did you mean "checks"?'],
  ['# Mine\n\n<<<<<<< HEAD\n', 'record-invalid', 3, 'markers'],
  ['---\nkind: task\nafter: TASK-GONE\n---\n', 'task-link', 3, 'full id'],
  ['---\nafter: mine\n---\n', 'task-link', 2, '--drop'],
  ['---\nstatus: Done\n---\n', 'task-edited', 2, 'amend'],
])('the gate reports %j', async (text, rule, line, remedy) => {
  const sandbox = createTaskSandbox({ [TASK_PATH]: text });
  expect(await sandbox.listFindings()).toMatchObject([
    { rule, file: TASK_PATH, line, remedy: expect.stringContaining(remedy) },
  ]);
  expect((await sandbox.project.taskNext()).ready).toEqual([]);
});

test('text containing YAML or Markdown syntax round-trips', async () => {
  const { project, startNewTask } = createTaskSandbox();
  const texts = ['true', '0012', 'a: b # c', '*x', '[x]', '"q" \\ \'', 'one\n---\ntwo', 'null', 'a, b'];
  const { id } = await startNewTask('# *Odd* <b>', { check: texts, criterion: texts });
  await project.taskBlock({ id, reason: 'a, b: [c]' });
  const task = await project.taskShow({ id });
  expect(task).toMatchObject({ title: '# *Odd* <b>', reason: 'a, b: [c]' });
  expect([task.checks.map(({ command }) => command), task.criteria.map(({ text }) => text)]).toEqual([texts, texts]);
});

test('a scope given in a subdirectory is stored relative to the root', async () => {
  const sandbox = createTaskSandbox();
  const scope = ['pay/*.txt', 'src/ui', '.', join(sandbox.root, 'src', 'ui', 'page.txt')];
  const { id } = await openProject(join(sandbox.root, 'src')).taskNew({ title: 'Here', scope });
  expect((await sandbox.project.taskShow({ id })).scope).toEqual([
    'src/pay/*.txt',
    'src/ui',
    'src/**',
    'src/ui/page.txt',
  ]);
  await expect(sandbox.add('Away', { scope: ['../other'] })).rejects.toThrow('outside the repository');
});

test('reading, dry runs and refusals write nothing, and an old revision is refused', async () => {
  const sandbox = createTaskSandbox();
  const { project } = sandbox;
  const { id, revision } = await sandbox.startNewTask('Refunds', { check: ['echo ran> ran.txt'] });
  sandbox.commit();
  await Promise.all([
    project.taskList(),
    project.taskNext(),
    project.taskShow({ id, pack: true }),
    project.reviewList(),
  ]);
  await sandbox.add('Other', { dryRun: true });
  await project.taskVerify({ id, dryRun: true });
  await project.taskPlan({ body: '- [ ] One', dryRun: true });
  await project.taskReview({ id, pass: true, by: 'reviewer', dryRun: true });
  const { changes } = await project.taskBlock({ id, reason: 'Later', dryRun: true });
  expect(changes[0].diff).toContain('+ status: blocked');
  await expectRefusal(project.taskBlock({ id, reason: 'Later', expectRevision: 'old' }), revision);
  expect(sandbox.git('status', '--porcelain')).toBe('');
  await project.taskBlock({ id, reason: 'Later', expectRevision: revision });
  await expectRefusal(project.taskUnblock({ id, expectRevision: revision }), 'has changed');
});

test('the artifact lists open tasks and their dependencies, and omits evidence', async () => {
  const sandbox = createTaskSandbox();
  const first = await sandbox.startNewTask('First');
  const second = await sandbox.add('Second | *one*', { after: [first.id] });
  await sandbox.project.build();
  const json = sandbox.read(second.path.replace('tasks/', 'generated/tasks/').replace(/md$/, 'json'));
  expect(validateArtifact(JSON.parse(json))).toBe(true);
  expect(sandbox.read('.metaproject/generated/tasks.md')).toContain(
    `- [Second \\| \\*one\\*](${second.path.replace('.metaproject', '..')}) \`${second.id}\`: todo; after \`${first.id}\``,
  );
  await sandbox.project.taskVerify({ id: first.id });
  expect((await sandbox.project.build({ check: true })).fresh).toBe(true);
  await sandbox.project.taskDone({ id: first.id });
  await sandbox.project.build();
  expect(sandbox.read('.metaproject/generated/tasks.md')).not.toContain('First');
});
