import { expect, test } from 'vitest';
import { createTaskSandbox } from './support.js';

// The ids are fixed, because about 1 in 64 random pairs hashes to the same index bucket and would conflict.
const createTaskFile = (id, extraFields = '') => ({
  [`.metaproject/tasks/task-${id}.md`]: `---\nid: TASK-${id}\nparent: sprint\nchecks: exit 0\n${extraFields}---\n# Task ${id}\n`,
});

test.each([
  ['add', (sandbox, branch) => sandbox.write(createTaskFile(`${branch}2`))],
  ['finish', (sandbox, branch) => sandbox.finish({ id: `TASK-${branch}1` })],
  [
    'add and finish',
    (sandbox, branch) =>
      sandbox.finish({ id: `TASK-${branch}1` }).then(() => sandbox.write(createTaskFile(`${branch}2`))),
  ],
])('two branches that %s different tasks of one parent merge, and the result is fresh', async (_, applyChange) => {
  const sandbox = createTaskSandbox({
    '.metaproject/tasks/sprint.md': '---\nkind: sprint\n---\n# Sprint\n',
    ...createTaskFile('a1'),
    ...createTaskFile('b1'),
    ...createTaskFile('c1', 'after: [TASK-a1, TASK-b1]\n'),
  });
  await sandbox.project.build();
  sandbox.commit();
  for (const branch of ['a', 'b']) {
    sandbox.git('switch', '--quiet', '--create', branch, 'main');
    sandbox.write({ [`src/${branch}.txt`]: branch });
    await applyChange(sandbox, branch);
    await sandbox.project.build();
    sandbox.commit();
  }
  sandbox.git('merge', '--quiet', '--no-edit', 'a');
  expect((await sandbox.project.gate()).findings).toEqual([]);
});
