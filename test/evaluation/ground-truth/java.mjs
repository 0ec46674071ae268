// Records definitions and calls with javac. See docs/benchmarks.md.
import { fileURLToPath } from 'node:url';
import { runGraphProgram, runProducer } from './producer.mjs';

const PROGRAM = fileURLToPath(new URL('Graph.java', import.meta.url));

await runProducer('truth:java -- REPOSITORY OUTPUT [JAVAC_OPTION...]', ({ root, trackedFiles, toolArguments }) => {
  const paths = [...trackedFiles].filter((path) => path.endsWith('.java') && !path.endsWith('module-info.java'));
  return runGraphProgram('java', [PROGRAM, ...toolArguments], root, paths);
});
