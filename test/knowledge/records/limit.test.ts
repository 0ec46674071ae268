import { expect, test } from 'vitest';
import { listRecordPaths } from '../../../src/knowledge/records/read.js';

test('a record count above the limit is rejected before any record is read', () => {
  const files = Array.from({ length: 50_001 }, (_, position) => `.metaproject/tasks/${position}.md`);
  expect(listRecordPaths({ files: files.slice(1) }, '.metaproject/tasks')).toHaveLength(50_000);
  expect(() => listRecordPaths({ files }, '.metaproject/tasks')).toThrow(
    '.metaproject/tasks: The directory contains 50001 records',
  );
});
