import { expect, test } from 'vitest';
import { createFolds } from './support/cross-validation.mjs';
import { computeConditionalLogitLoss, computePoissonLoss, fitLinearModel } from './support/regression.mjs';

const repeatSample = (count, sample) => Array(count).fill(sample);

test('Poisson regression recovers the base rate and the rate ratio', () => {
  const samples = [
    ...repeatSample(500, { features: [1, 0], count: 2 }),
    ...repeatSample(500, { features: [1, 1], count: 6 }),
  ];
  expect(fitLinearModel(computePoissonLoss, samples, 2).map(Math.exp)).toEqual([expect.closeTo(2), expect.closeTo(3)]);
});

test('a conditional logit recovers the log-odds, and gives a constant feature no weight', () => {
  const candidates = [
    [1, 7],
    [0, 7],
  ];
  const samples = [
    ...repeatSample(750, { candidates, chosenIndexes: [0] }),
    ...repeatSample(250, { candidates, chosenIndexes: [1] }),
  ];
  expect(fitLinearModel(computeConditionalLogitLoss, samples, 2)).toEqual([
    expect.closeTo(Math.log(3)),
    expect.closeTo(0),
  ]);
});

test('no fold trains on its validation samples', () => {
  const [first, second] = [
    { name: 'a', samples: [1, 2, 3, 4] },
    { name: 'b', samples: [5, 6] },
  ];
  expect(createFolds([first])).toEqual([{ name: 'a', training: [1, 2, 3], validation: [4] }]);
  expect(createFolds([first, second])).toEqual([
    { name: 'a', training: [5, 6], validation: [1, 2, 3, 4] },
    { name: 'b', training: [1, 2, 3, 4], validation: [5, 6] },
  ]);
  expect(() => createFolds([{ name: 'a', samples: [1] }])).toThrow('expected 2 or more samples, found 1');
});
