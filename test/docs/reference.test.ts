import { expect, test } from 'vitest';
import { renderCliPage, renderConfigPage } from './reference.js';

test('docs/cli.md matches the output of `npm run docs`', async () => {
  await expect(await renderCliPage()).toMatchFileSnapshot('../../docs/cli.md');
});

test('docs/config.md matches the output of `npm run docs`', async () => {
  await expect(renderConfigPage()).toMatchFileSnapshot('../../docs/config.md');
});
