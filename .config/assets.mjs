// Compiles templates, schemas and text files into modules at build time, so that no compiler loads at run time.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Ajv from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { buildSync } from 'esbuild';
import Handlebars from 'handlebars';

export const ASSET_PATTERN = /\.(hbs|schema\.json|txt|md)$/;
/** The import suffix that selects a schema's compiled validator function. esbuild strips the suffix from the path. */
export const VALIDATOR_SUFFIX = '?validator';

function compileTemplate(source) {
  // Templates emit Markdown, so HTML escaping is off. Callers escape the values.
  const compiled = Handlebars.precompile(source, { noEscape: true, knownHelpersOnly: true });
  return `import Handlebars from 'handlebars/runtime.js';\nexport default Handlebars.template(${compiled});`;
}

function compileValidator(path, source) {
  const ajv = new Ajv({
    allErrors: true,
    useDefaults: true,
    allowUnionTypes: true,
    verbose: true,
    code: { source: true, esm: true },
  });
  for (const name of readdirSync(dirname(path)).filter((name) => name.endsWith('.schema.json'))) {
    ajv.addSchema(JSON.parse(readFileSync(join(dirname(path), name), 'utf8')), name);
  }
  const contents = standaloneCode(ajv, ajv.compile(JSON.parse(source)));
  // Standalone validators `require` their helpers, which an ES module cannot do.
  const stdin = { contents, resolveDir: dirname(path) };
  return buildSync({ stdin, bundle: true, format: 'esm', write: false }).outputFiles[0].text;
}

export function compileAssetModule(path) {
  const source = readFileSync(path, 'utf8');
  if (path.endsWith('.hbs')) return compileTemplate(source);
  if (path.endsWith('.schema.json')) return compileValidator(path, source);
  return `export default ${JSON.stringify(source)};`;
}
