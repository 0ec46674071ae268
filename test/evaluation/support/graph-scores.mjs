// Compares the rows of `ctx export` with a compiler's rows. Each function returns metrics and mismatches.
import { isCodeFile } from './file-roles.mjs';
import { computePercentage, computeRatio, sumBy } from './statistics.mjs';

/** The definition kinds for which the ground truth is complete. It may omit other kinds, such as variables. */
const COMPARED_KINDS = new Set(['function', 'method', 'class']);

const formatLocation = ({ file, line }) => `${file}:${line}`;
const formatCallSite = (call) => `${formatLocation(call)} ${call.name}`;
/** A declaration file and the JavaScript file that it describes are the same module. */
const formatImport = ({ file, target }) => `${file} imports ${target.replace(/\.d\.([cm]?)ts$/, '.$1js')}`;

/** Keeps a file's first call to each callee, so that a repeated call has no more weight than a single call. */
function deduplicateCalls(calls) {
  const firstCalls = new Map();
  for (const call of calls) {
    const key = JSON.stringify([call.file, call.name, call.targets.map(formatLocation)]);
    if (!firstCalls.has(key)) firstCalls.set(key, call);
  }
  return [...firstCalls.values()];
}

function compareCall(expectedCall, { certain, candidates }) {
  const expected = expectedCall.targets.map(formatLocation);
  const actual = [...certain, ...candidates];
  const isExpected = (location) => expected.includes(location);
  return {
    description: `${formatCallSite(expectedCall)}: expected [${expected}], certain [${certain}], candidates [${candidates}]`,
    isExternal: expected.length === 0,
    isLinked: actual.length > 0,
    isCertain: certain.length > 0,
    isCorrect: certain.length > 0 && certain.every(isExpected),
    isFound: actual.some(isExpected),
    candidateCount: candidates.length,
  };
}

/** A call site that `expectedCalls` omits is unknown, and is not scored. */
export function scoreCalls(expectedCalls, actualCalls) {
  const sites = new Map(expectedCalls.map((call) => [formatCallSite(call), { certain: [], candidates: [] }]));
  for (const call of actualCalls)
    sites
      .get(formatCallSite(call))
      ?.[call.certain ? 'certain' : 'candidates'].push(...call.targets.map(formatLocation));
  const results = deduplicateCalls(expectedCalls).map((call) => compareCall(call, sites.get(formatCallSite(call))));
  const internal = results.filter(({ isExternal }) => !isExternal);
  const external = results.filter(({ isExternal }) => isExternal);
  const uncertain = internal.filter(({ candidateCount }) => candidateCount > 0);
  const sumField = (items, field) => sumBy(items, (item) => item[field]);
  return {
    figures: {
      calls: internal.length,
      precision: computePercentage(sumField(results, 'isCorrect'), sumField(results, 'isCertain')),
      recall: computePercentage(sumField(internal, 'isCorrect'), internal.length),
      candidateRecall: computePercentage(sumField(internal, 'isFound'), internal.length),
      externalLinked: computePercentage(sumField(external, 'isLinked'), external.length),
      meanCandidates: computeRatio(sumField(uncertain, 'candidateCount'), uncertain.length, 1),
    },
    mismatches: results
      .filter(({ isExternal, isLinked, isCorrect }) => (isExternal ? isLinked : !isCorrect))
      .map(({ description }) => `call ${description}`),
  };
}

/** Recall is over `expectedRows`. Precision is over the `actualRows` that satisfy `isComparable`. */
function compareRows(kind, expectedRows, actualRows, formatRow, isComparable) {
  const [expected, actual, comparable] = [expectedRows, actualRows, actualRows.filter(isComparable)].map(
    (rows) => new Set(rows.map(formatRow)),
  );
  const missing = [...expected].filter((key) => !actual.has(key));
  const unexpected = [...comparable].filter((key) => !expected.has(key));
  return {
    figures: {
      [`${kind}Precision`]: computePercentage(comparable.size - unexpected.length, comparable.size),
      [`${kind}Recall`]: computePercentage(expected.size - missing.length, expected.size),
    },
    mismatches: [
      ...missing.map((key) => `missing ${kind} ${key}`),
      ...unexpected.map((key) => `unexpected ${kind} ${key}`),
    ],
  };
}

/** `compiledFiles` are the files that the ground truth covers. */
export function scoreDefinitions(expectedRows, actualRows, compiledFiles) {
  const isComparable = ({ file, kind }) =>
    expectedRows.length > 0 && compiledFiles.has(file) && COMPARED_KINDS.has(kind);
  return compareRows('definition', expectedRows, actualRows, formatLocation, isComparable);
}

export function scoreImports(expectedRows, actualRows, compiledFiles) {
  const isComparable = ({ file, target }) => expectedRows.length > 0 && compiledFiles.has(file) && isCodeFile(target);
  return compareRows('import', expectedRows, actualRows, formatImport, isComparable);
}
