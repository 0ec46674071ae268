import { pathToFileURL } from 'node:url';
import { defineConfig } from 'vitest/config';
import { ASSET_PATTERN, compileAssetModule, VALIDATOR_SUFFIX } from './assets.mjs';
import { createBuildConstants } from './constants.mjs';

export default defineConfig({
  define: createBuildConstants(`${pathToFileURL('dist')}/`),
  json: { namedExports: false },
  plugins: [
    {
      name: 'assets',
      enforce: 'pre',
      // The suffix prevents Vite's JSON loader from processing a compiled schema validator.
      async resolveId(source, importer) {
        const path = source.replace(VALIDATOR_SUFFIX, '');
        const resolved = ASSET_PATTERN.test(path) && (await this.resolve(path, importer));
        return resolved ? `${resolved.id}.asset.js` : null;
      },
      load: (id) => (id.endsWith('.asset.js') ? compileAssetModule(id.slice(0, -'.asset.js'.length)) : null),
    },
  ],
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/fixtures/**'],
    globalSetup: 'test/support/global-setup.ts',
    // Tests mostly wait for subprocesses, so the worker count equals the core count.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Node loads the bundle untransformed, as it does for users, so that V8's offsets match the files in dist/.
    server: { deps: { external: [/\/dist\/index\.js$/] } },
    coverage: {
      provider: 'custom',
      customProviderModule: '.config/coverage.mjs',
      include: ['src/**/*.ts'],
      // The dashboard's client runs in a browser.
      exclude: ['**/*.d.ts', 'src/frontends/dashboard/**'],
      reporter: ['text-summary', 'html', 'lcovonly', 'json-summary'],
      reportOnFailure: true,
    },
  },
});
