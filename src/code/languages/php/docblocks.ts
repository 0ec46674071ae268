/** Parses docblock types, in the syntax of phpDocumentor, PHPStan and Psalm. */

import { NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { splitOutsideBrackets } from '../shared/type-text.js';
import type { PhpExtraction } from './extraction.js';
import { resolvePrimitiveType } from './types.js';

export interface DocblockTag {
  name: string;
  type: string;
  /** The text that follows the tag's type on the same line. */
  rest: string;
  offset: number;
}

const TAG = /@(?:phpstan-|psalm-)?([\w-]+)[ \t]*/g;
const NAMED_TYPE = /^(\$this|[\w\\\u0080-\uffff-]+)(?:<(.*)>|(\{.*\}))?$/s;
const CALLABLE = /^\\?(?:callable|Closure)\((.*?)\)(?:\s*:\s*(.*))?$/s;
const LIST_TYPE = /^(non-empty-)?(array|list|iterable)$/;
const MAX_TYPE_LENGTH = 500;

/**
 * Returns the length of the type at the start of `text`. The type ends at the first space that is outside brackets and
 * not adjacent to `|` or `:`.
 */
function measureTypeLength(text: string): number {
  let depth = 0;
  for (let offset = 0; offset < text.length; offset++) {
    const character = text[offset]!;
    depth += Number('<({'.includes(character)) - Number('>)}'.includes(character));
    const isInsideOperator = () => /[|:]$/.test(text.slice(0, offset)) || /^ \|/.test(text.slice(offset));
    if (depth <= 0 && (character === '*' || (character <= ' ' && !isInsideOperator()))) return offset;
  }
  return text.length;
}

export function parseTags({ tree }: PhpExtraction, comment: Node): DocblockTag[] {
  if (comment === NONE || !tree.source.startsWith('/*', tree.start(comment))) return [];
  const text = tree.text(comment);
  return [...text.matchAll(TAG)].map(({ 0: opening, 1: name, index }) => {
    const remainder = text.slice(index + opening.length, index + opening.length + MAX_TYPE_LENGTH);
    const length = measureTypeLength(remainder);
    const type = remainder.slice(0, length).replace(/\n\s*\*/g, '');
    return {
      name: name!,
      type,
      rest: remainder.slice(length).split('\n', 1)[0]!.trim(),
      offset: tree.start(comment) + index,
    };
  });
}

export function readDocblockTags(extraction: PhpExtraction, node: Node): DocblockTag[] {
  const comment = extraction.tree.previous(node);
  return extraction.tree.isComment(comment) ? parseTags(extraction, comment) : [];
}

function parseCallableType(
  extraction: PhpExtraction,
  parameters: string,
  returns: string | undefined,
  offset: number,
): Term {
  return extraction.terms.function({
    parameters: splitOutsideBrackets(parameters, ',').map((parameter) =>
      parseDocType(extraction, parameter.replace(/\s\$.*/, ''), offset),
    ),
    returns: returns ? parseDocType(extraction, returns, offset) : UNKNOWN,
  });
}

function parseSingleType(extraction: PhpExtraction, text: string, offset: number): Term {
  const { terms } = extraction;
  const [, parameters, returns] = CALLABLE.exec(text) ?? [];
  if (parameters !== undefined) return parseCallableType(extraction, parameters, returns, offset);
  if (text.endsWith('[]'))
    return terms.stubInstance('array_', [parseSingleType(extraction, text.slice(0, -2), offset)]);
  if (/^\(.*\)$/s.test(text))
    return text.includes(' is ') ? UNKNOWN : parseDocType(extraction, text.slice(1, -1), offset);
  const [, name, list] = NAMED_TYPE.exec(text) ?? [];
  if (name === undefined) return /^['"]/.test(text) ? NOTHING : UNKNOWN;
  const args = list ? splitOutsideBrackets(list, ',').map((arg) => parseDocType(extraction, arg, offset)) : [];
  if (name === '$this' || name === 'static') return extraction.self;
  if (name === 'class-string') return terms.classOf(args[0] ?? UNKNOWN);
  if (LIST_TYPE.test(name)) return terms.stubInstance('array_', [args.at(-1) ?? UNKNOWN]);
  const resolved = extraction.scopes.findLocal(name)?.declaredType ?? resolvePrimitiveType(name);
  if (resolved !== undefined || name.includes('-')) return resolved ?? UNKNOWN;
  const type = extraction.addReferenceAtOffset(
    'type',
    extraction.resolveClassName(name),
    name.replace(/.*\\/, ''),
    offset,
  );
  // Collections in the stubs have one type parameter: the element type.
  return terms.instance(
    type,
    /^(\w+$|Illuminate\.|Doctrine\.Common\.)/.test(extraction.toQualifiedName(name)) ? args.slice(-1) : args,
  );
}

export function parseDocType(extraction: PhpExtraction, text: string, offset: number): Term {
  const { terms } = extraction;
  const parseIntersection = (part: string) =>
    terms.intersection(
      splitOutsideBrackets(part, '&').map((member) =>
        parseSingleType(extraction, member.trim().replace(/^\?/, ''), offset),
      ),
    );
  const parts = splitOutsideBrackets(text, '|').map((part) => part.trim());
  const arrayType = parts.find((part) => part.endsWith('[]'));
  // `Collection|Song[]` conventionally describes one value with the members of both types.
  if (arrayType && parts.length === 2 && !parts.includes('null'))
    return terms.intersection(parts.toSorted((a) => (a === arrayType ? -1 : 1)).map(parseIntersection));
  return terms.union(parts.map(parseIntersection));
}

/** Returns the type of the last tag called `name`, restricted to `variable` if provided. */
export function findTagType(extraction: PhpExtraction, tags: DocblockTag[], name: string, variable?: string): Term {
  const tag = tags.findLast(
    (candidate) => candidate.name === name && (!variable || /\$\w+/.exec(candidate.rest)?.[0] === variable),
  );
  return tag ? parseDocType(extraction, tag.type, tag.offset) : UNKNOWN;
}

/** Declares `@template` parameters, and type alias names, which resolve to `UNKNOWN`. */
export function declareTemplates(extraction: PhpExtraction, tags: DocblockTag[]): Term[] {
  return tags.flatMap(({ name, type, rest, offset }) => {
    if (name === 'type' || name === 'import-type') extraction.scopes.declare(/ as (\w+)/.exec(rest)?.[1] ?? type);
    if (!/^template(-co(ntra)?variant)?$/.test(name)) return [];
    const bound = /^(?:of|as) (\S+)/.exec(rest)?.[1];
    const term = bound ? parseDocType(extraction, bound, offset) : UNKNOWN;
    return extraction.scopes.declare(type, extraction.terms.typeParameter(type, term, term)).declaredType;
  });
}
