// Bundles internals.ts and imports it. The bundle is private to this process, so a caller may assign to its weights.
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { ASSET_PATTERN, compileAssetModule } from '../../../.config/assets.mjs';
import { createBuildConstants } from '../../../.config/constants.mjs';
import { runInTemporaryDirectory } from '../../bench/support/machine.mjs';

const loadAsset = ({ path }) => ({ contents: compileAssetModule(path), resolveDir: '.' });

/** The working directory must be the package root, as under `npm run`. Grammars and workers load from dist/. */
export function loadInternals() {
  return runInTemporaryDirectory(async (directory) => {
    const outfile = join(directory, 'internals.mjs');
    await build({
      entryPoints: [fileURLToPath(new URL('internals.ts', import.meta.url))],
      outfile,
      bundle: true,
      format: 'esm',
      platform: 'node',
      mainFields: ['module', 'main'],
      define: createBuildConstants(`${pathToFileURL('dist')}/`),
      // Bundled CommonJS packages call `require` for Node's built-in modules.
      banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
      plugins: [{ name: 'assets', setup: (plugin) => plugin.onLoad({ filter: ASSET_PATTERN }, loadAsset) }],
    });
    return import(pathToFileURL(outfile));
  });
}
