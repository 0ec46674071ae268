// Extends vitest's V8 coverage, which counts only the modules that tests import from src/, with the code that runs from
// dist/: in the test process, in its worker threads and in subprocesses.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { mergeProcessCovs } from '@bcoe/v8-coverage';
import v8Coverage from '@vitest/coverage-v8';

const DIST_URL = `${pathToFileURL('dist')}/`;
/** The length of the text that `compileChunk` in bytecode-cache.ts appends to a chunk. */
const WRAPPER_SUFFIX_LENGTH = '\n})'.length;

/** Converts the offsets of a chunk that the CLI wrapped in a function into offsets in the chunk's file. */
function removeWrapperOffset({ url, functions }) {
  const excessLength = functions[0].ranges[0].endOffset - readFileSync(new URL(url), 'utf8').length;
  if (excessLength <= 0) return { url, functions };
  const shiftOffset = (offset) => Math.max(0, offset - (excessLength - WRAPPER_SUFFIX_LENGTH));
  const shiftRange = ({ startOffset, endOffset, count }) => ({
    startOffset: shiftOffset(startOffset),
    endOffset: shiftOffset(endOffset),
    count,
  });
  return { url, functions: functions.slice(1).map((entry) => ({ ...entry, ranges: entry.ranges.map(shiftRange) })) };
}

/** A function that was loaded from cached bytecode has no block counters, so all of its body would count as covered. */
const hasBlockCounters = ({ functions }) =>
  functions.every(({ isBlockCoverage, ranges }) => isBlockCoverage || ranges[0].count === 0);

function selectChunks({ result }) {
  const chunks = result.filter((script) => script.url.startsWith(DIST_URL) && hasBlockCounters(script));
  return { result: chunks.map(removeWrapperOffset) };
}

/** Reads the files that Node wrote to `NODE_V8_COVERAGE`. A process that was killed may leave a truncated file. */
function* readProcessCoverages(directory) {
  for (const name of readdirSync(directory)) {
    const text = readFileSync(join(directory, name), 'utf8');
    try {
      yield JSON.parse(text);
    } catch {}
  }
}

export default {
  ...v8Coverage,
  async startCoverage(options) {
    // Subprocesses and worker threads inherit these variables.
    process.env.NODE_V8_COVERAGE = mkdtempSync(join(tmpdir(), 'ctx-coverage-'));
    process.env.NODE_DISABLE_COMPILE_CACHE = '1';
    await v8Coverage.startCoverage(options);
  },
  /**
   * Runs after each test file. Merging per test file limits disk usage to the coverage data of one file's subprocesses.
   */
  async takeCoverage(options) {
    const coverage = await v8Coverage.takeCoverage(options);
    let bundle = selectChunks(coverage);
    for (const processCoverage of readProcessCoverages(process.env.NODE_V8_COVERAGE))
      bundle = mergeProcessCovs([bundle, selectChunks(processCoverage)]);
    rmSync(process.env.NODE_V8_COVERAGE, { recursive: true, force: true, maxRetries: 3 });
    return { result: coverage.result.filter(({ url }) => !url.startsWith(DIST_URL)), bundle };
  },
  getProvider: async () => new (await import('./coverage-provider.mjs')).BundleCoverageProvider(),
};
