import { expect } from 'vitest';
import { createSandbox, INITIALIZED_PROJECT } from '../../support/sandbox.js';

/** A check command that exits with code 0 if src/pay/state.txt contains "good". */
export const CHECK_COMMAND = 'git grep -q --untracked good -- src/pay/state.txt';

export function createTaskSandbox(files = {}) {
  const sandbox = createSandbox({
    ...INITIALIZED_PROJECT,
    'src/pay/state.txt': 'good\n',
    'src/ui/page.txt': 'page\n',
    ...files,
  });
  const { project } = sandbox;
  const addTask = (title, extraOptions = {}) =>
    project.taskNew({ title, scope: ['src/pay/**'], check: [CHECK_COMMAND], ...extraOptions });
  async function startNewTask(title, extraOptions) {
    return project.taskStart({ id: (await addTask(title, extraOptions)).id, by: 'maker' });
  }
  async function finishTask({ id }) {
    if ((await project.taskShow({ id })).status === 'todo') await project.taskStart({ id, by: 'maker' });
    await project.taskVerify({ id });
    return project.taskDone({ id });
  }
  const listFindings = async (request) =>
    (await project.gate(request)).findings.filter(({ rule }) => !rule.startsWith('artifacts'));
  return { ...sandbox, add: addTask, startNewTask, finish: finishTask, listFindings };
}

export async function expectRefusal(promise, ...expectedTexts) {
  const error = await promise.then(
    () => ({ message: 'It was not refused.' }),
    (thrown) => thrown,
  );
  for (const expectedText of expectedTexts) expect(error.message).toContain(expectedText);
  expect(error.exitCode).toBe(1);
}
