import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHECK_COMMAND, createTaskSandbox } from './support.js';

// The model has two tasks, and the second task depends on the first. The key identifies the state at each verification
// or review, independently of ctx's digests.
const getStateKey = (model, index) => `${model.code} ${model.amended.slice(0, index + 1)} ${model.reopened[index]}`;

const STEPS = {
  start: ({ project }, id) => project.taskStart({ id, by: 'maker' }),
  block: ({ project }, id) => project.taskBlock({ id, reason: 'x' }),
  unblock: ({ project }, id) => project.taskUnblock({ id }),
  cancel: ({ project }, id) => project.taskCancel({ id, reason: 'x' }),
  promote: ({ project }, id) => project.taskPromote({ id }),
  async reopen({ project }, id, model, index) {
    await project.taskReopen({ id, reason: 'x' });
    model.reopened[index]++;
  },
  async amend({ project }, id, model, index) {
    await project.taskAmend({ id, criterion: [`More ${model.amended[index]}`], reason: 'x' });
    model.amended[index]++;
  },
  async verify({ project }, id, model, index) {
    await project.taskVerify({ id });
    model.verified[index] = model.code !== 'bad' && getStateKey(model, index);
  },
  async pass({ project }, id, model, index) {
    await project.taskReview({ id, pass: true, by: 'reviewer' });
    model.approved[index] = getStateKey(model, index);
  },
  passOwn: ({ project }, id) => project.taskReview({ id, pass: true, by: 'maker' }),
  async fail({ project }, id, model, index) {
    model.blockers[index].push((await project.taskReview({ id, fail: true, by: 'reviewer', finding: ['x'] })).id);
    model.approved[index] = false;
  },
  async resolve({ project }, _, model, index) {
    for (const id of model.blockers[index].splice(0)) await project.reviewResolve({ id, finding: '1', by: 'reviewer' });
  },
  ...Object.fromEntries(
    ['good', 'good too', 'bad'].map((code) => [
      `write ${code}`,
      async (sandbox, _, model) => {
        sandbox.write({ 'src/pay/state.txt': `${code}\n` });
        model.code = code;
      },
    ]),
  ),
  async markDone(sandbox, _, model, index) {
    const { path } = model.tasks[index];
    sandbox.write({ [path]: sandbox.read(path).replace(/status: (todo|active)/, 'status: done') });
  },
  done: ({ project }, id) => project.taskDone({ id }),
};

// The steps that complete both tasks. Random steps are inserted into this sequence, because a purely random sequence
// would rarely reach `done`.
const HAPPY_PATH = [0, 1].flatMap((index) => ['start', 'verify', 'pass', 'done'].map((name) => [name, index]));
const extraStep = fc.tuple(fc.nat(HAPPY_PATH.length), fc.constantFrom(...Object.keys(STEPS)), fc.nat(1));

test('no sequence of commands reaches done without a current verification and review', async () => {
  const counts = { finished: 0, refused: 0 };
  const property = fc.asyncProperty(fc.array(extraStep, { minLength: 2, maxLength: 8 }), async (extraSteps) => {
    const sandbox = createTaskSandbox();
    const first = await sandbox.add('First', { check: [CHECK_COMMAND], criterion: ['Reads well'] });
    const tasks = [first, await sandbox.add('Second', { criterion: ['Reads well'], after: [first.id] })];
    const model = {
      tasks,
      code: 'good',
      amended: [0, 0],
      reopened: [0, 0],
      verified: [],
      approved: [],
      blockers: [[], []],
    };
    const steps = [...HAPPY_PATH, ['done', 1]].flatMap((step, stepIndex) => [
      ...extraSteps.filter(([position]) => position === stepIndex).map(([, ...extra]) => extra),
      step,
    ]);
    let wasDone = [false, false];
    for (const [name, index] of steps) {
      await STEPS[name](sandbox, tasks[index].id, model, index).catch((error) => {
        if (error.exitCode !== 1) throw error;
        counts.refused += Number(name === 'done');
      });
      const listed = (await sandbox.project.taskList({ status: ['done'] })).tasks;
      const isDone = tasks.map(({ id }) => listed.some((task) => task.id === id));
      for (const taskIndex of [0, 1].filter((taskIndex) => isDone[taskIndex] && !wasDone[taskIndex])) {
        const stateKey = getStateKey(model, taskIndex);
        const verification = [model.verified[taskIndex], model.approved[taskIndex], model.blockers[taskIndex]];
        expect([name, isDone[0], ...verification]).toEqual(['done', true, stateKey, stateKey, []]);
        counts.finished++;
      }
      wasDone = isDone;
    }
  });
  await fc.assert(property, { seed: 6, numRuns: Number(process.env.PROPERTY_RUNS ?? 15) });
  expect(Math.min(counts.finished, counts.refused)).toBeGreaterThan(5);
});
