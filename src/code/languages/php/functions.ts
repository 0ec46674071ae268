/** Handlers for functions, methods and closures. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { type DocblockTag, declareTemplates, findTagType, readDocblockTags } from './docblocks.js';
import type { PhpExtraction } from './extraction.js';

interface FunctionContext {
  tags?: DocblockTag[];
  /** The contextual function type of a closure. */
  expected?: Term;
  /** The overridden method, whose docblock this function inherits. */
  overridden?: Term;
  onParameter?(parameter: Node, type: Term): void;
}

/**
 * Returns the type of `declaration`. The docblock type `documented` takes precedence, because it can be more specific
 * than the native type.
 */
export function resolveDeclaredType(extraction: PhpExtraction, declaration: Node, documented: Term): Term {
  const declared = extraction.visit(declaration);
  return documented === UNKNOWN || declared === UNKNOWN
    ? documented || declared
    : extraction.terms.prefer(documented, declared);
}

function declareParameters(
  extraction: PhpExtraction,
  node: Node,
  { tags = [], overridden = UNKNOWN, expected = overridden, onParameter }: FunctionContext,
): Term[] {
  const { tree, terms } = extraction;
  return tree.children(tree.field(node, 'parameters')).map((parameter, index) => {
    const name = tree.text(tree.field(parameter, 'name')).replace(/^&\s*/, '');
    extraction.visitField(parameter, 'attributes');
    extraction.visitField(parameter, 'default_value');
    const declaredType = resolveDeclaredType(
      extraction,
      tree.field(parameter, 'type'),
      findTagType(extraction, tags, 'param', name),
    );
    const type = declaredType || terms.parameter(expected, index);
    extraction.assign(
      name,
      tree.kind(parameter) === 'variadic_parameter' ? terms.stubInstance('array_', [type]) : type,
    );
    onParameter?.(parameter, type);
    return type;
  });
}

/** Visits a function, and returns its `Function` term. */
export function visitFunction(extraction: PhpExtraction, node: Node, context: FunctionContext): Term {
  const { tree, terms, scopes, locals } = extraction;
  const tags = context.tags ?? [];
  const term = scopes.runInFunction(() => {
    extraction.locals = scopes.current;
    extraction.visitField(node, 'attributes');
    const typeParameters = declareTemplates(extraction, tags);
    const parameters = declareParameters(extraction, node, context);
    const returnType = tree.field(node, 'return_type');
    const declaredType = resolveDeclaredType(extraction, returnType, findTagType(extraction, tags, 'return'));
    const inherited = context.overridden ? terms.call(context.overridden) : UNKNOWN;
    const body = tree.field(node, 'body');
    const inferred = extraction.collectReturnType(() => {
      const value = extraction.visit(body);
      if (tree.kind(body) !== 'compound_statement') extraction.returnValues.push(value);
    });
    // A method that declares `self` and returns `$this` is fluent: its return type is the receiver's.
    const isFluent = inferred === extraction.self && declaredType === terms.instance(extraction.class.classTerm);
    return terms.function({
      parameters,
      typeParameters,
      returns: isFluent ? inferred : declaredType || terms.prefer(inherited, inferred),
    });
  });
  extraction.locals = locals;
  return term;
}

/** Returns the signature without attributes and without the default modifier `public`. */
export function formatSignature(extraction: PhpExtraction, node: Node, until: Node): string {
  return extraction.getHeaderText(node, until).replace(/^(\s*(?:(?:final|abstract)\s+)?)public\s+/, '$1');
}

function visitClosure(extraction: PhpExtraction, node: Node): Term {
  return visitFunction(extraction, node, { expected: extraction.getExpectedType(node) });
}

export const functionHandlers: NodeHandlers<PhpExtraction> = {
  function_definition(extraction, node) {
    const { tree } = extraction;
    const signature = formatSignature(extraction, node, tree.field(node, 'body'));
    const definition = extraction.define({
      kind: 'function',
      name: tree.field(node, 'name'),
      node,
      flags: DefinitionFlag.Public,
      signature,
    });
    extraction.bindIfTopLevel(definition);
    extraction.definitions[definition]!.value = extraction.visitInside(definition, () =>
      visitFunction(extraction, node, { tags: readDocblockTags(extraction, node) }),
    );
  },
  anonymous_function: visitClosure,
  arrow_function: visitClosure,
  return_statement(extraction, node) {
    const value = extraction.tree.first(node);
    const returned = value === NONE ? NOTHING : extraction.visit(value);
    extraction.returnValues.push(
      extraction.varAnnotation?.name === '' && extraction.varAnnotation.end === extraction.tree.end(node)
        ? extraction.varAnnotation.type
        : returned,
    );
  },
  yield_expression(extraction, node) {
    extraction.visitChildren(node);
    extraction.returnValues.push(UNKNOWN);
  },
};
