// Classifies paths independently of ctx, so that a change to ctx's classifier cannot change the ground truth.
import { posix } from 'node:path';

const CODE_EXTENSIONS = new Set(
  'c cc cjs cpp cs cts go h hpp java js jsx kt mjs mts php py rb rs ts tsx'.split(' ').map((name) => `.${name}`),
);
const TEST_DIRECTORIES = new Set(['test', 'tests', 'spec', '__tests__']);
const TEST_FILE_STEM = /^(test_|conftest$)|[._](test|test-d|spec|spec-d)$/;

export function isCodeFile(path) {
  return CODE_EXTENSIONS.has(posix.extname(path));
}

/** Whether `path` is code that is neither a test nor in a test directory. */
export function isProductionFile(path) {
  const { dir, name } = posix.parse(path);
  return isCodeFile(path) && !TEST_FILE_STEM.test(name) && !dir.split('/').some((part) => TEST_DIRECTORIES.has(part));
}
