/** Parses JSDoc type annotations in JavaScript. Only the forms that can name a class are supported. */

import { NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { splitOutsideBrackets } from '../shared/type-text.js';
import type { TypeScriptExtraction } from './extraction.js';

const TAG = /@(param|returns?|type)\s+\{((?:[^{}]|\{[^{}]*\})*)\}[ \t]*\[?([\w$]*)(?![\w$.])/g;
const TYPE = /^(?:import\(['"]([^'"]+)['"]\)\.)?([\w$]+(?:\.[\w$]+)*)(?:\.?<(.*)>)?((?:\[\])*)$/s;
const PRIMITIVES = new Map(Object.entries({ string: 'String', number: 'Number', boolean: 'Boolean', array: 'Array' }));

function parseSingleType(extraction: TypeScriptExtraction, text: string, comment: Node): Term {
  const { terms } = extraction;
  const [, specifier, path, args, brackets = ''] = TYPE.exec(text.trim().replace(/^[?!]|[?!=]$/g, '')) ?? [];
  if (path === undefined || /^(any|unknown|object|function)$/i.test(path)) return UNKNOWN;
  if (/^(null|undefined|void)$/.test(path)) return NOTHING;
  const [first, ...rest] = path.split('.') as [string, ...string[]];
  const rootTerm = specifier
    ? terms.member(extraction.addImport(specifier, comment, 'implied'), first)
    : extraction.lookup(PRIMITIVES.get(first) ?? first);
  const typeArguments = args
    ? splitOutsideBrackets(args, ',').map((arg) => parseUnionType(extraction, arg, comment))
    : [];
  let type = terms.instance(
    rest.reduce((container, name) => terms.member(container, name), rootTerm),
    typeArguments,
  );
  for (let depth = 0; depth < brackets.length; depth += 2) type = terms.stubInstance('Array', [type]);
  // An undeclared name yields `UNKNOWN`, so that it is not mistaken for an external type.
  return specifier ||
    args ||
    brackets ||
    extraction.findVariable(first) ||
    /^(string|number|boolean|array|regexp|buffer|date|error)$/i.test(first)
    ? type
    : UNKNOWN;
}

function parseUnionType(extraction: TypeScriptExtraction, text: string, comment: Node): Term {
  return extraction.terms.union(
    splitOutsideBrackets(text, '|').map((alternative) => parseSingleType(extraction, alternative, comment)),
  );
}

/** Returns the JSDoc types of `statement`, keyed by parameter name, `@returns` or `@type`. */
export function readJsDocTypes(extraction: TypeScriptExtraction, statement: Node): Map<string, Term> | undefined {
  const comment = extraction.tree.previous(statement);
  if (comment === NONE || !extraction.tree.isComment(comment)) return undefined;
  const tags = [...extraction.tree.text(comment).matchAll(TAG)];
  return new Map(
    tags.map(([, tag, type, name]) => [
      tag === 'param' ? name! : tag === 'type' ? '@type' : '@returns',
      parseUnionType(extraction, type!, comment),
    ]),
  );
}
