import { lstatSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createWorkTreeStore } from '../../src/pipeline/stores/work-tree-store.js';
import { INDEX_FILE } from '../../src/platform/fs/layout.js';
import { computeBlobId } from '../../src/util/text.js';
import { openRepo } from '../../src/workspace/repo.js';
import { createSandbox, INITIALIZED_PROJECT } from '../support/sandbox.js';

// Simulates a file system whose clock does not tick during the test.
vi.mock('node:fs', async (importOriginal) => {
  const fs = await importOriginal();
  const timestamp = Date.now();
  const lstatSync = (...args) => {
    const stats = fs.lstatSync(...args);
    return stats && Object.assign(stats, { mtimeMs: timestamp, ctimeMs: timestamp });
  };
  return { ...fs, lstatSync };
});

test('detects a same-size edit in the timestamp tick in which the artifact was written', async () => {
  vi.setSystemTime(lstatSync('.').ctimeMs);
  onTestFinished(() => void vi.useRealTimers());
  const sandbox = createSandbox(INITIALIZED_PROJECT);
  const repo = await openRepo(sandbox.root);
  createWorkTreeStore(repo).update([{ path: INDEX_FILE, content: 'built' }], []);
  sandbox.write({ [INDEX_FILE]: 'typed' });
  expect(createWorkTreeStore(repo).keys.get(INDEX_FILE)).toBe(computeBlobId(Buffer.from('typed')));
});
