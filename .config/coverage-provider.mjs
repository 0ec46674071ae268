// Adds the counts that coverage.mjs collects from dist/ to vitest's report on src/, through the bundle's source maps.
import { readFileSync } from 'node:fs';
import { mergeProcessCovs } from '@bcoe/v8-coverage';
import { V8CoverageProvider } from '@vitest/coverage-v8/dist/provider.js';
import convertToIstanbul from 'ast-v8-to-istanbul';
import { parseAst } from 'vitest/node';

/** Each kind of Istanbul counter: the key of its locations, and the key of its counts. */
const COUNTER_KINDS = [
  ['statementMap', 's'],
  ['fnMap', 'f'],
  ['branchMap', 'b'],
];

function convertChunkCoverage(coverage) {
  const code = readFileSync(new URL(coverage.url), 'utf8');
  const sourceMap = JSON.parse(readFileSync(new URL(`${coverage.url}.map`), 'utf8'));
  return convertToIstanbul({ code, sourceMap, coverage, ast: parseAst(code) });
}

/**
 * Maps `endLine:ordinal` to a counter's id. Vite and esbuild report different columns and different start lines for an
 * `else if`, so the key omits both.
 */
function indexCounters(locations) {
  const countsByLine = new Map();
  return new Map(
    Object.entries(locations).map(([id, location]) => {
      const { line } = (location.loc ?? location).end;
      countsByLine.set(line, (countsByLine.get(line) ?? 0) + 1);
      return [`${line}:${countsByLine.get(line)}`, id];
    }),
  );
}

/** Istanbul's own merge would keep both copies of a counter whose columns differ, and so inflate the totals. */
function addCounts(target, source) {
  for (const [locationsKey, countsKey] of COUNTER_KINDS) {
    const sourceIds = indexCounters(source[locationsKey]);
    for (const [key, id] of indexCounters(target[locationsKey])) {
      const [current, added] = [target[countsKey][id], source[countsKey][sourceIds.get(key)]];
      if (added === undefined) continue;
      target[countsKey][id] = Array.isArray(current)
        ? current.map((count, index) => count + (added[index] ?? 0))
        : current + added;
    }
  }
}

export class BundleCoverageProvider extends V8CoverageProvider {
  /** Test workers load the coverage module by `name`, so the inherited value `v8` must be overridden. */
  name = 'custom';

  async generateCoverage() {
    // `allTestsRun` includes the files that no test imported, which applies to most files that run from dist/.
    const coverageMap = await super.generateCoverage({ allTestsRun: true });
    let merged = { result: [] };
    await this.readCoverageFiles({
      onFileRead({ bundle }) {
        merged = mergeProcessCovs([merged, bundle]);
      },
      onFinished() {},
      onDebug: { enabled: false },
    });
    const sourcePaths = new Set(coverageMap.files());
    for (const chunk of merged.result)
      for (const [path, counters] of Object.entries(await convertChunkCoverage(chunk)))
        if (sourcePaths.has(path)) addCounts(coverageMap.fileCoverageFor(path), counters);
    return coverageMap;
  }
}
