// Reads test traces, which list the test files that execute each function.
import { readGroundTruth } from './json-lines.mjs';

export const DEFAULT_FUNCTION_COUNT = 120;

/** Returns at most `functionCount` functions, evenly spaced over the trace at `path`. */
export function sampleTrace(path, functionCount) {
  const { header, rows } = readGroundTruth(path);
  if (!Array.isArray(header.testFiles)) throw new Error(`Cannot read ${path}: the first row has no "testFiles".`);
  const executed = rows.filter(({ tests }) => tests.length > 0);
  const length = Math.min(functionCount, executed.length);
  return {
    commit: header.commit,
    testFiles: new Set(header.testFiles),
    functions: Array.from({ length }, (_, index) => executed[Math.ceil((index * executed.length) / length)]),
  };
}
