import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_FULL_SEARCH_FILES } from '../../../src/code/queries/search-scope.js';
import { createFilterTest, createWordFilter, MAX_UNFILTERED_FILES } from '../../../src/code/queries/word-filters.js';
import { createSandbox, INITIALIZED_PROJECT } from '../../support/sandbox.js';

test('a filter never excludes a name that its text contains', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: 'grapheme' })), fc.array(fc.string()), (unicodeNames, asciiNames) => {
      const names = [...unicodeNames, ...asciiNames];
      const filter = createWordFilter(Buffer.from(names.join(' ')));
      for (const name of names) expect(createFilterTest([name])(filter), name).toBe(true);
    }),
    { seed: 1 },
  );
});

test('a filter excludes most absent words', () => {
  const listWords = (prefix) => Array.from({ length: 1000 }, (_, index) => `${prefix}${index}`);
  const filter = createWordFilter(Buffer.from(listWords('present').join(' ')));
  expect(listWords('absent').filter((word) => createFilterTest([word])(filter)).length).toBeLessThan(100);
});

test('in a large repository, text matches and possible callers follow edits', async () => {
  const modules = Array.from({ length: MAX_UNFILTERED_FILES }, (_, index) => [`lib/m${index}.py`, `v = ${index}\n`]);
  const sandbox = createSandbox({
    ...INITIALIZED_PROJECT,
    ...Object.fromEntries(modules),
    'db.py': 'class Db:\n    def save(self):\n        pass\n',
    'backup.py': 'def run_backup(store):\n    store.save()\n',
    'job.conf': 'run nothing\n',
    'notes.txt': Buffer.from('\uFEFFDb.save\n', 'utf16le'),
  });
  const findDependents = () => {
    const { might, textual, gaps } = sandbox.json('impact', 'Db.save');
    return [might, textual, gaps.unsearched].map((rows) => [...new Set(rows.map(({ file }) => file))].sort());
  };
  expect(findDependents()).toEqual([['backup.py'], [], ['notes.txt']]);
  sandbox.write({ 'job.conf': 'run Db.save\n', 'lib/m7.py': 'def flush(store):\n    store.save()\n' });
  const expected = [['backup.py', 'lib/m7.py'], ['job.conf'], ['notes.txt']];
  expect(findDependents()).toEqual(expected);
  expect(findDependents()).toEqual(expected);
});

test('in a large repository, callers reports a limited search, and searches every file if nothing links', async () => {
  const dataFiles = Array.from({ length: MAX_FULL_SEARCH_FILES }, (_, index) => [`data/${index}.txt`, `${index}\n`]);
  const sandbox = createSandbox({
    ...Object.fromEntries(dataFiles),
    'jobs.py': 'def run_export():\n    pass\n\ndef run_import():\n    pass\n',
    'main.py': 'from jobs import run_export\nrun_export()\n',
    'cron.conf': 'run_export\nrun_import\n',
  });
  const { callers } = sandbox.project;
  const completeSearch = { searchedFileCount: undefined, textual: [{ file: 'cron.conf' }] };
  expect(await callers({ target: 'run_export' })).toMatchObject({ searchedFileCount: 2, textual: [] });
  expect(sandbox.ctx('callers', 'run_export').stdout).toContain('only 2 related files. Add --everywhere');
  expect(await callers({ target: 'run_export', everywhere: true })).toMatchObject(completeSearch);
  expect(await callers({ target: 'run_import' })).toMatchObject(completeSearch);
});
