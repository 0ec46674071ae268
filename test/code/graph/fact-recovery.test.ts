import { readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FactStore } from '../../../src/code/graph/fact-store.js';
import { Cache } from '../../../src/platform/cache/cache.js';
import { createSandbox } from '../../support/sandbox.js';

test.each([
  [true, Buffer.from('recovered')],
  [false, undefined],
])('compaction persists recovered facts only if isCacheable is true (%s)', async (isCacheable, expected) => {
  const { root } = createSandbox({}, { git: false });
  const recoverFacts = (key) => [{ key, facts: Buffer.from('recovered'), isCacheable }];
  const openFactStore = () => new FactStore(new Cache(root, true), recoverFacts);
  await openFactStore().add(new Map([['file', Buffer.from('original')]]), ['file']);
  const directory = join(root, '.metaproject/cache/facts');
  const listPacks = () => readdirSync(directory).filter((name) => name.endsWith('.pack'));
  const [corruptPack] = listPacks();
  truncateSync(join(directory, corruptPack));

  const store = openFactStore();
  expect(store.get('file')).toEqual(Buffer.from('recovered'));
  for (let index = 0; index < 40; index++) await store.add(new Map([[`edit${index}`, Buffer.alloc(100)]]), ['file']);

  expect(listPacks()).not.toContain(corruptPack);
  expect(store.get('file')).toEqual(Buffer.from('recovered'));
  expect(openFactStore().find('file')).toEqual(expected);
});
