/** Records the imports of `require`, `require_relative`, `load` and `autoload` calls. */
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { RubyExtraction } from './extraction.js';

const CURRENT_DIRECTORY = String.raw`(?:__dir__|File\.dirname\(__FILE__\))`;
const QUOTED = `["']([^"'#]+)["']`;
/**
 * Matches the common expressions for a path relative to the file's directory. The first alternative is relative to the
 * file itself.
 */
const COMPUTED_PATH = new RegExp(
  [
    String.raw`^File\.expand_path\(${QUOTED}, *__FILE__\)`,
    String.raw`^File\.expand_path\(${QUOTED}, *${CURRENT_DIRECTORY}\)`,
    String.raw`${CURRENT_DIRECTORY}(?:, *| *\+ *)${QUOTED}\)*$`,
    String.raw`^"#\{${CURRENT_DIRECTORY}\}([^"#]+)"`,
  ].join('|'),
);

function parseSpecifier(extraction: RubyExtraction, argument: Node, isRelative: boolean): string | undefined {
  const literal = extraction.getLiteralText(argument);
  if (literal) return isRelative ? `./${literal}` : literal;
  const [, fromFile, ...fromDirectory] = COMPUTED_PATH.exec(extraction.tree.text(argument)) ?? [];
  const path = fromFile ? `file/${fromFile}` : fromDirectory.find(Boolean);
  return path && `./${path}`;
}

/** Records an import and returns true if `call` loads a file by a static path. */
export function visitRequire(extraction: RubyExtraction, call: Node, name: string): boolean {
  if (!/^(require(_relative|_dependency)?|(auto)?load)$/.test(name)) return false;
  const specifier = parseSpecifier(
    extraction,
    extraction.listArguments(call)[name === 'autoload' ? 1 : 0] ?? NONE,
    name === 'require_relative',
  );
  if (specifier === undefined || (name === 'load' && !specifier.endsWith('.rb'))) return false;
  extraction.addImport(specifier, call, name === 'autoload' || extraction.scopes.isInFunction ? 'lazy' : 'static');
  return true;
}
