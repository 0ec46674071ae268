// Runs in each Vitest worker, and records from V8's coverage counters the named functions that a test file executes.
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { Session } from 'node:inspector/promises';
import { SourceMap } from 'node:module';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, inject } from 'vitest';

const INLINE_SOURCE_MAP = /\/\/# sourceMappingURL=data:[^,\n]*base64,(\S+)/g;
/**
 * Matches declared function names. Excludes anonymous functions, and the functions that V8 and Vite synthesize for
 * class fields and exports.
 */
const DECLARED_NAME = /^(?!get$|__vi)[^<]/;

const { root, outputDirectory } = inject('ctxTrace');
const toRelativePath = (path) =>
  relative(root, path.startsWith('file:') ? fileURLToPath(path) : path).replaceAll('\\', '/');
const session = new Session();
session.connect();
await session.post('Profiler.enable');
await session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: false });

/**
 * Coverage offsets refer to the transformed script, so they are mapped to original lines through its inline source map.
 */
async function listExecutedFunctions({ scriptId, url, functions }) {
  const { scriptSource } = await session.post('Debugger.getScriptSource', { scriptId });
  const encodedMap = [...scriptSource.matchAll(INLINE_SOURCE_MAP)].at(-1)?.[1];
  const sourceMap = encodedMap && new SourceMap(JSON.parse(Buffer.from(encodedMap, 'base64').toString()));
  return functions
    .filter(({ functionName, ranges }) => ranges[0].count > 0 && DECLARED_NAME.test(functionName))
    .flatMap(({ functionName, ranges }) => {
      const lines = scriptSource.slice(0, ranges[0].startOffset).split('\n');
      const lineIndex = sourceMap
        ? sourceMap.findEntry(lines.length - 1, lines.at(-1).length).originalLine
        : lines.length - 1;
      return lineIndex === undefined ? [] : { file: toRelativePath(url), line: lineIndex + 1, name: functionName };
    });
}

// Taking coverage resets the counters, which discards the calls made while modules loaded.
beforeAll(async () => {
  await session.post('Profiler.takePreciseCoverage');
});

afterAll(async () => {
  const { result } = await session.post('Profiler.takePreciseCoverage');
  await session.post('Debugger.enable');
  const scripts = result.filter(({ url }) => /^(file:|\/)/.test(url) && !url.includes('/node_modules/'));
  const functions = (await Promise.all(scripts.map(listExecutedFunctions))).flat();
  session.disconnect();
  const record = { testFile: toRelativePath(expect.getState().testPath), functions };
  writeFileSync(join(outputDirectory, `${randomUUID()}.json`), JSON.stringify(record));
});
