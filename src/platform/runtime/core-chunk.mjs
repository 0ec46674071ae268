// esbuild emits one chunk per set of lazy entry points that share code, and each chunk takes about 1 ms to load. Making
// every other module import the core modules, which nearly every command needs, keeps them in one chunk.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'esbuild';

/**
 * The modules of the core chunk, which also includes their static imports. Bundling fails if a listed module is
 * missing.
 */
const CORE_MODULES = [
  'commands/command',
  'commands/execute',
  'commands/registry',
  'commands/shared/text-view',
  'commands/shared/graph-options',
  'pipeline/build',
  'code/queries/callers',
  'code/queries/incomplete-analysis',
  'code/queries/source-text',
  'code/facts/skip-rules',
  'workspace/content-cache',
  'platform/runtime/assets',
];

export async function createCoreChunkPlugin(plugins) {
  const imports = CORE_MODULES.map((name) => `import ${JSON.stringify(resolve(`src/${name}.ts`))};`).join('');
  const staticImportsPlugin = {
    name: 'eager-only',
    setup: (plugin) =>
      plugin.onResolve({ filter: /^/ }, ({ kind }) => (kind === 'dynamic-import' ? { external: true } : null)),
  };
  const { metafile } = await build({
    stdin: { contents: imports, resolveDir: '.' },
    bundle: true,
    format: 'esm',
    platform: 'node',
    plugins: [staticImportsPlugin, ...plugins],
    metafile: true,
    write: false,
  });
  const corePaths = new Set(Object.keys(metafile.inputs).map((path) => resolve(path)));
  return {
    name: 'core-chunk',
    setup: (plugin) =>
      plugin.onLoad({ filter: /\.ts$/ }, ({ path }) =>
        corePaths.has(path) ? null : { contents: `${readFileSync(path, 'utf8')}\n${imports}`, loader: 'ts' },
      ),
  };
}
