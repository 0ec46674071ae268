// Converts an ES module chunk to CommonJS, the only format whose bytecode can be cached on Node 20. esbuild's own
// conversion wraps each export in a getter, which slows every cross-chunk call.
import assert from 'node:assert/strict';
import { init, parse } from 'es-module-lexer';

await init();

/** `require` is aliased because some bundled packages declare their own `require`. */
const PROLOGUE = '"use strict"; const __load = require; ';
const NAMED_BINDINGS = /\{([^}]*)\}/;

function convertStaticImport(statement, module) {
  const names = NAMED_BINDINGS.exec(statement)?.[1].replace(/^ default as [\w$]+,?/, '');
  // The default export of a Node built-in module is the module object itself.
  const moduleBinding = /^import (?:\* as |\{ default as )?([\w$]+)/.exec(statement)?.[1];
  const bindings = [moduleBinding, names && `{${names.replaceAll(' as ', ': ')}}`].filter(Boolean);
  return bindings.length > 0 ? `const ${bindings.map((binding) => `${binding} = ${module}`).join(', ')}` : module;
}

function convertImport(statement, { type, specifier }) {
  if (type === 'import-meta') return '({ url: __load("node:url").pathToFileURL(__filename).href })';
  const module = `__load(${JSON.stringify(specifier)})`;
  return type === 'static' ? convertStaticImport(statement, module) : `(async () => ${module})()`;
}

/**
 * Converts the export list so that each exported value is copied once, after the chunk has run. This requires a single
 * export list at the end of the chunk, which this function asserts, and that no function reassigns an exported
 * variable, which a test asserts over dist/.
 */
function convertExports(statement) {
  assert.match(
    statement,
    /^(export \{[^}]*\};\s*(\/\*[\s\S]*\*\/\s*|\/\/.*\s*)*)?$/,
    'A chunk must end with its only export statement.',
  );
  const names = (NAMED_BINDINGS.exec(statement)?.[1].split(',') ?? []).map((name) => name.trim().split(' as '));
  return names.map(([local, name = local]) => `exports.${name} = ${local};\n`).join('');
}

/**
 * Converts the ES module `source` to CommonJS. Preserves line numbers, so that the source maps of a coverage run apply
 * to the result.
 */
export function convertToCommonJs(source) {
  const [imports, exports] = parse(source);
  const exportsStart = exports[0]?.exportStart ?? source.length;
  let [text, copiedOffset] = [PROLOGUE, 0];
  for (const importRecord of imports) {
    text += source.slice(copiedOffset, importRecord.importStart);
    const statement = source.slice(importRecord.importStart, importRecord.importEnd);
    const converted = convertImport(statement, importRecord);
    text += converted + '\n'.repeat(statement.split('\n').length - converted.split('\n').length);
    copiedOffset = importRecord.importEnd;
  }
  return text + source.slice(copiedOffset, exportsStart) + convertExports(source.slice(exportsStart));
}
