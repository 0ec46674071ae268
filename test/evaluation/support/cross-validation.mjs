// The procedure that the fitting commands share: fit, score on held-out samples, and print the result.
import { printRows } from './command-line.mjs';

const HOLDOUT_FRACTION = 0.25;

/**
 * Creates the cross-validation folds: leave-one-out over multiple `datasets`, or a holdout of the last
 * `HOLDOUT_FRACTION` of a single dataset's samples.
 */
export function createFolds(datasets) {
  for (const { name, samples } of datasets)
    if (samples.length < 2)
      throw new Error(`Cannot fit on ${name}: expected 2 or more samples, found ${samples.length}.`);
  if (datasets.length > 1)
    return datasets.map((heldOut) => ({
      name: heldOut.name,
      training: datasets.filter((dataset) => dataset !== heldOut).flatMap(({ samples }) => samples),
      validation: heldOut.samples,
    }));
  const [{ name, samples }] = datasets;
  const splitIndex = Math.floor(samples.length * (1 - HOLDOUT_FRACTION));
  return [{ name, training: samples.slice(0, splitIndex), validation: samples.slice(splitIndex) }];
}

/**
 * `model` has the weights' `names`, their `current` values, `fit(samples)`, which returns new values, and
 * `score(samples, values)`, which returns named metrics. The printed weights are fitted on all samples, and each
 * printed score is for weights that were fitted without the scored samples.
 */
export async function printFit(model, datasets, { json }) {
  const scores = [];
  for (const { name, training, validation } of createFolds(datasets)) {
    for (const [label, values] of Object.entries({ current: model.current, fitted: await model.fit(training) }))
      scores.push({ heldOut: name, weights: label, ...(await model.score(validation, values)) });
  }
  const fitted = await model.fit(datasets.flatMap(({ samples }) => samples));
  const weights = model.names.map((name, index) => ({
    name,
    current: model.current[index],
    fitted: Number(fitted[index].toFixed(3)),
  }));
  if (json) return console.log(JSON.stringify({ weights, scores }));
  printRows(weights);
  console.log();
  printRows(scores);
}
