/** Parses the doc comment of a definition, and the types in its YARD tags. */
import { extractFirstSentence } from '../../facts/doc-comments.js';
import { NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import type { Node } from '../../syntax/syntax-tree.js';
import { splitOutsideBrackets } from '../shared/type-text.js';
import type { RubyExtraction } from './extraction.js';

export interface DocComment {
  purpose: string;
  tags: { name: string; parameterName: string; types: string }[];
}

const TAG = /^@(\w+) +(?:(\w+) *)?(?:\[(.{0,300}?)\](?: +(\w+))?)?/gm;
const TYPE = /^((?:::)?[A-Z][\w:]*)(?:<(.*)>|\{.*=>(.*)\})?$/;

/**
 * Reads the doc comment of `node` from the source text, because the grammar attaches a body's first comment to the
 * enclosing statement.
 */
export function readDocComment({ tree }: RubyExtraction, node: Node): DocComment {
  const { source } = tree;
  const lines: string[] = [];
  for (let end = source.lastIndexOf('\n', tree.start(node)); end > 0; ) {
    const start = source.lastIndexOf('\n', end - 1);
    const line = source.slice(start + 1, end).trim();
    if (!line.startsWith('#')) break;
    lines.push(line.replace(/^#+ ?(?:(?:Public|Internal|Private): )?/, ''));
    end = start;
  }
  if (lines.length === 0) return { purpose: '', tags: [] };
  const text = lines.reverse().join('\n');
  const tags = [...text.matchAll(TAG)].map(([, name, before, types = '', after]) => ({
    name: name!,
    parameterName: before ?? after ?? '',
    types,
  }));
  return {
    purpose: /copyright|^== Schema/im.test(text) ? '' : extractFirstSentence(text.replace(/^:\w+:.*/gm, '')),
    tags,
  };
}

function parseDocType(extraction: RubyExtraction, types: string): Term {
  const { terms } = extraction;
  const alternatives = splitOutsideBrackets(types.replaceAll('=>', '=>('), ',').map((part) => {
    const text = part.trim().replaceAll('=>(', '=>');
    if (/^(nil|void|false)$/.test(text)) return NOTHING;
    if (text === 'self') return terms.self(extraction.currentClass.instance);
    const [, name, items, values] = TYPE.exec(text) ?? [];
    if (name === undefined || /^(Object|Class|Module)$/.test(name)) return UNKNOWN;
    const inner = items ?? values;
    return terms.instance(extraction.resolveConstant(name), inner ? [parseDocType(extraction, inner)] : []);
  });
  return terms.union(alternatives);
}

export function listTagTypes(
  extraction: RubyExtraction,
  { tags }: DocComment,
  name: string,
  parameterName?: string,
): Term[] {
  return tags
    .filter((tag) => tag.name === name && (parameterName ?? tag.parameterName) === tag.parameterName)
    .map(({ types }) => parseDocType(extraction, types));
}

/** Declares the type parameters that `@generic` names. */
export function declareGenerics(extraction: RubyExtraction, { tags }: DocComment): Term[] {
  return tags.flatMap(({ name, parameterName }) =>
    name === 'generic'
      ? extraction.scopes.declare(parameterName, extraction.terms.typeParameter(parameterName)).declaredType
      : [],
  );
}
