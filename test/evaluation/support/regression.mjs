// Maximum-likelihood fitting of linear models by Newton's method.
// A model maps `(sample, weights)` to the sample's negative log-likelihood. Given `derivatives`, it also adds the
// sample's gradient and Hessian to them.
import { computeDotProduct, sumBy } from './statistics.mjs';

/** The L2 penalty, which keeps the solution finite and unique if a feature is constant or separates the samples. */
const RIDGE = 0.1;
const MAX_ITERATIONS = 100;
const MIN_IMPROVEMENT = 1e-9;
const MIN_STEP_SIZE = 1e-9;

function addScaledVector(vector, addend, scale) {
  for (let index = 0; index < vector.length; index++) vector[index] += scale * addend[index];
}

function addOuterProduct(matrix, vector, scale) {
  for (const [index, row] of matrix.entries()) addScaledVector(row, vector, scale * vector[index]);
}

/**
 * Returns the Poisson loss of a sample whose `features` predict the logarithm of the mean of `count`. The loss omits
 * the constant `log(count!)`.
 */
export function computePoissonLoss({ features, count }, weights, derivatives) {
  const logMean = computeDotProduct(features, weights);
  const mean = Math.exp(logMean);
  if (derivatives) {
    addScaledVector(derivatives.gradient, features, mean - count);
    addOuterProduct(derivatives.hessian, features, mean);
  }
  return mean - count * logMean;
}

/** `candidates` has a feature vector for each alternative. The loss is the mean over `chosenIndexes`. */
export function computeConditionalLogitLoss({ candidates, chosenIndexes }, weights, derivatives) {
  const scores = candidates.map((features) => computeDotProduct(features, weights));
  const maxScore = scores.reduce((max, score) => Math.max(max, score));
  const logTotal = maxScore + Math.log(sumBy(scores, (score) => Math.exp(score - maxScore)));
  if (derivatives) {
    const meanFeatures = weights.map(() => 0);
    for (const [index, features] of candidates.entries()) {
      const probability = Math.exp(scores[index] - logTotal);
      addScaledVector(meanFeatures, features, probability);
      addOuterProduct(derivatives.hessian, features, probability);
    }
    addOuterProduct(derivatives.hessian, meanFeatures, -1);
    addScaledVector(derivatives.gradient, meanFeatures, 1);
    for (const index of chosenIndexes)
      addScaledVector(derivatives.gradient, candidates[index], -1 / chosenIndexes.length);
  }
  return logTotal - sumBy(chosenIndexes, (index) => scores[index]) / chosenIndexes.length;
}

/**
 * Solves `matrix * x = vector` by Gauss-Jordan elimination. `matrix` is positive definite, so no pivoting is required.
 */
function solveLinearSystem(matrix, vector) {
  const rows = matrix.map((row, index) => [...row, vector[index]]);
  for (const [column, pivotRow] of rows.entries())
    for (const row of rows) if (row !== pivotRow) addScaledVector(row, pivotRow, -row[column] / pivotRow[column]);
  return rows.map((row, index) => row.at(-1) / row[index]);
}

/** Returns the weights that minimize the total of `computeLoss` over `samples`. The search starts from zero. */
export function fitLinearModel(computeLoss, samples, featureCount) {
  const computeObjective = (weights, derivatives) =>
    sumBy(samples, (sample) => computeLoss(sample, weights, derivatives)) +
    (RIDGE / 2) * computeDotProduct(weights, weights);
  let weights = Array(featureCount).fill(0);
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const gradient = weights.map((weight) => RIDGE * weight);
    const hessian = weights.map((_, row) => weights.map((_, column) => (row === column ? RIDGE : 0)));
    const objective = computeObjective(weights, { gradient, hessian });
    const direction = solveLinearSystem(hessian, gradient);
    const applyStep = (size) => weights.map((weight, index) => weight - size * direction[index]);
    let stepSize = 1;
    while (!(computeObjective(applyStep(stepSize)) < objective - MIN_IMPROVEMENT)) {
      stepSize /= 2;
      if (stepSize < MIN_STEP_SIZE || computeDotProduct(gradient, direction) < MIN_IMPROVEMENT) return weights;
    }
    weights = applyStep(stepSize);
  }
  return weights;
}
