// Records definitions and calls with go/types. See docs/benchmarks.md.
import { fileURLToPath } from 'node:url';
import { runGraphProgram, runProducer } from './producer.mjs';

const PROGRAM = fileURLToPath(new URL('graph.go', import.meta.url));

await runProducer('truth:go -- REPOSITORY OUTPUT', ({ root, trackedFiles }) => {
  const paths = [...trackedFiles].filter((path) => path.endsWith('.go') && !/(^|\/)(vendor|testdata)\//.test(path));
  return runGraphProgram('go', ['run', PROGRAM], root, paths);
});
