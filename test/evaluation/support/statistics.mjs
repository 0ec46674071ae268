// Sums and ratios. A ratio with a zero denominator is null, so that missing data is never reported as a score.

export function sumBy(items, getValue) {
  return items.reduce((sum, item, index) => sum + Number(getValue(item, index)), 0);
}

export function computeRatio(numerator, denominator, digitCount = 3) {
  return denominator === 0 ? null : Number((numerator / denominator).toFixed(digitCount));
}

export function computePercentage(numerator, denominator) {
  return computeRatio(100 * numerator, denominator, 1);
}

export function computeMeanPercentage(items, getFraction) {
  return computePercentage(sumBy(items, getFraction), items.length);
}

export function computeDotProduct(left, right) {
  let sum = 0;
  for (let index = 0; index < left.length; index++) sum += left[index] * right[index];
  return sum;
}
