import { expect, test } from 'vitest';
import { dedentText } from '../../support/sandbox.js';
import { createTaskSandbox } from './support.js';

/** Creates the plan. `shape` lists each task as "parent > title < dependencies". */
async function createPlan(sandbox, text, extraOptions) {
  const { tasks, skippedItems } = await sandbox.project.taskPlan({ body: dedentText(text), ...extraOptions });
  const formatTitles = (ids) => ids.map((id) => tasks.find((task) => task.id === id)?.title ?? id).join(', ');
  const shape = tasks.map(({ title, parent, after }) =>
    [parent && `${formatTitles([parent])} > `, title, after.length > 0 && ` < ${formatTitles(after)}`]
      .filter(Boolean)
      .join(''),
  );
  return { tasks, skippedItems, shape };
}

test('a brief creates a parent task, and a child for each task section', async () => {
  const sandbox = createTaskSandbox();
  const existing = await sandbox.add('Existing');
  const { tasks, shape } = await createPlan(
    sandbox,
    `
    # Refunds

    ## Context
    Customers wait a week.

    ## 1. Store, then send
    Keep a row for each.

    \`\`\`md
    - [ ] only an example
    \`\`\`

    - **Scope:** \`src/pay/**\`, \`src/my db\`
    - Check: \`exit 0\`
    - After: ${existing.id}

    ## 2. Show
    Scope: src/{ui,web}/**, docs
    Depends on: Store, then send

    ### Acceptance criteria
    - [ ] The copy reads well
    - \`exit 0\`

    ## 3. Announce
    After: 1 and 2
    Scope: only the paying customers
    `,
  );
  expect(shape).toEqual([
    'Refunds',
    `Refunds > 1. Store, then send < ${existing.id}`,
    'Refunds > 2. Show < 1. Store, then send',
    'Refunds > 3. Announce < 1. Store, then send, 2. Show',
  ]);
  expect(await Promise.all(tasks.map(({ id }) => sandbox.project.taskShow({ id })))).toMatchObject([
    { kind: 'milestone', body: '## Context\nCustomers wait a week.' },
    {
      scope: ['src/pay/**', 'src/my db'],
      checks: [{ command: 'exit 0' }],
      body: expect.stringContaining('an example'),
    },
    {
      scope: ['src/{ui,web}/**', 'docs'],
      checks: [{ command: 'exit 0' }],
      criteria: [{ text: 'The copy reads well' }],
    },
    { criteria: [{ text: '3. Announce' }], scope: [], body: 'Scope: only the paying customers' },
  ]);
});

test('checklist items are sequential, except those marked [P]', async () => {
  const sandbox = createTaskSandbox();
  const text = `
    # Tasks

    ## Format
    - **[P]**: can run in parallel

    ## Setup
    - [X] T001 Old
    - [ ] T002 A
    - [ ] T003 [P] B
    - [ ] T004 [P] C

    ## Core
    - [ ] T005 D
      (depends on T001, T002-T003)
    - [ ] T006 E
    `;
  const { shape, skippedItems } = await createPlan(sandbox, dedentText(text).replaceAll('\n', '\r\n'), {
    check: ['exit 0'],
  });
  expect(shape).toEqual([
    'Tasks',
    'Tasks > Setup',
    'Setup > T002 A',
    'Setup > T003 B < T002 A',
    'Setup > T004 C < T002 A',
    'Tasks > Core < Setup',
    'Core > T005 D < T002 A, T003 B',
    'Core > T006 E < T005 D',
  ]);
  expect(skippedItems).toEqual(['T001 Old']);
  expect((await sandbox.project.taskNext()).ready).toMatchObject([{ title: 'T002 A' }]);
  expect(await sandbox.listFindings()).toEqual([]);
});

test('nested checkboxes become child tasks, and plain bullets become the brief', async () => {
  const sandbox = createTaskSandbox();
  const { tasks, shape } = await createPlan(
    sandbox,
    `
    - [ ] 1. Models
      - [ ] 1.1 Users
        - Validate the address
        - Check: exit 0
      - [ ]* 1.2 Teams
    - [ ] 2. Routes
      - After: 1.1
    `,
  );
  expect(shape).toEqual(['1. Models', '1. Models > 1.1 Users', '1. Models > 1.2 Teams', '2. Routes < 1.1 Users']);
  expect(await sandbox.project.taskShow({ id: tasks[1].id })).toMatchObject({
    body: '- Validate the address',
    criteria: [],
  });
});

test.each([
  ['- [ ] A\n- [ ] B\n  After: Z\n', 'plan.md:2: The dependency "Z" matches no task'],
  ['- [ ] A\n- [ ] A\n- [ ] B (depends on A)\n', 'more than one task'],
  ['- [ ] A (depends on B)\n- [ ] B (depends on A)\n', 'dependency cycle'],
  ['- [x] A\n', 'no open tasks'],
  ['- [ ] A\n'.repeat(1001), '1001 tasks, more than the limit of 1000'],
])('an invalid plan creates no tasks (%#)', async (text, message) => {
  const sandbox = createTaskSandbox({ 'plan.md': text });
  await expect(sandbox.project.taskPlan({ file: 'plan.md' })).rejects.toThrow(message);
  expect(sandbox.exists('.metaproject/tasks')).toBe(false);
});
