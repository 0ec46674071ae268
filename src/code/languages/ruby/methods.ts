/** Handlers for methods, blocks and lambdas. A method's `Function` term has one parameter, which is its block. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { RubyExtraction } from './extraction.js';
import { type DocComment, declareGenerics, listTagTypes, readDocComment } from './yard.js';

const PARAMETER_CONTAINER_TYPES = new Map(
  Object.entries({ splat_parameter: 'Array', hash_splat_parameter: 'Hash', block_parameter: 'Proc' }),
);

function declareParameters(
  extraction: RubyExtraction,
  list: Node,
  getParameterType: (name: string, index: number) => Term,
): void {
  const { tree, terms, scopes } = extraction;
  for (const [index, parameter] of tree.children(list).entries()) {
    if (tree.kind(parameter) === 'destructured_parameter') {
      declareParameters(extraction, parameter, (_, inner) => terms.item(getParameterType('', index), inner));
      continue;
    }
    const name = tree.text(tree.field(parameter, 'name') || parameter);
    const defaultValue = tree.field(parameter, 'value');
    const container =
      PARAMETER_CONTAINER_TYPES.get(tree.kind(parameter)) ??
      (/^(hash|array|string)$/.test(tree.kind(defaultValue)) ? tree.kind(defaultValue) : '');
    extraction.visit(defaultValue);
    const fallback = container ? terms.stubInstance(container[0]!.toUpperCase() + container.slice(1)) : UNKNOWN;
    scopes.assign(
      scopes.declare(name),
      (PARAMETER_CONTAINER_TYPES.has(tree.kind(parameter)) ? UNKNOWN : getParameterType(name, index)) || fallback,
    );
  }
}

/** Visits a block, and returns its `Function` term. `expected` is the block type that the called method yields to. */
export function visitBlock(extraction: RubyExtraction, block: Node, expected: Term = UNKNOWN): Term {
  const { tree, terms, scopes } = extraction;
  return scopes.runInBranch(() =>
    scopes.runInBlock(() => {
      const parameters = tree.field(block, 'parameters');
      declareParameters(extraction, parameters, (_, index) => terms.parameter(expected, index));
      if (parameters === NONE && expected !== UNKNOWN)
        for (const name of ['_1', 'it']) scopes.assign(scopes.declare(name), terms.parameter(expected, 0));
      return terms.function({ parameters: [], returns: extraction.visitField(block, 'body') });
    }),
  );
}

interface MethodDeclaration {
  name: Node;
  text?: string;
  node: Node;
  signature: string;
  purpose?: string;
  isStatic?: boolean;
  flags?: number;
}

/** Defines a method of the current class, of the example group, or else of the file. */
export function defineMethod(
  extraction: RubyExtraction,
  { isStatic = extraction.lexicalContext.isStatic, flags = 0, ...declaration }: MethodDeclaration,
): number {
  const { group, isPublic } = extraction.lexicalContext;
  const text = declaration.text ?? extraction.tree.text(declaration.name);
  const isMember = extraction.currentClass.definition >= 0 && !group;
  const definition = extraction.define({
    ...declaration,
    kind: !isMember ? 'function' : text === 'initialize' ? 'constructor' : 'method',
    flags:
      flags |
      (group ? DefinitionFlag.Local : isPublic ? DefinitionFlag.Public : 0) |
      (isStatic ? DefinitionFlag.Static : 0),
    docSummary: declaration.purpose ?? readDocComment(extraction, declaration.node).purpose,
  });
  if (!isMember && !(flags & DefinitionFlag.Local))
    extraction.scopes.bind(text, extraction.terms.definition(definition), group ?? extraction.scopes.moduleScope);
  return definition;
}

/** Returns the type of `self` inside a method. */
export function getSelfType({ terms, currentClass, lexicalContext }: RubyExtraction, isStatic: boolean): Term {
  if (lexicalContext.group) return lexicalContext.self;
  const instance = terms.self(currentClass.instance);
  return isStatic ? terms.classOf(instance) : instance;
}

function visitMethod(extraction: RubyExtraction, node: Node, docs: DocComment): Term {
  const { tree, terms } = extraction;
  const typeParameters = declareGenerics(extraction, docs);
  declareParameters(
    extraction,
    tree.field(node, 'parameters'),
    (name) => listTagTypes(extraction, docs, 'param', name)[0] ?? UNKNOWN,
  );
  const inferred = extraction.collectReturnType(() => {
    const last = extraction.visitField(node, 'body');
    extraction.returnValues.push(last);
  });
  const block = terms.function({
    parameters: listTagTypes(extraction, docs, 'yieldparam'),
    returns: listTagTypes(extraction, docs, 'yieldreturn')[0] ?? UNKNOWN,
  });
  const documented = listTagTypes(extraction, docs, 'return');
  return terms.function({
    parameters: [block],
    typeParameters,
    returns: (documented.length > 0 && terms.union(documented)) || inferred,
  });
}

function visitMethodDefinition(extraction: RubyExtraction, node: Node): void {
  const { tree } = extraction;
  const [name, object, parameters] = [
    tree.field(node, 'name'),
    tree.field(node, 'object'),
    tree.field(node, 'parameters'),
  ];
  const text = tree.text(name);
  const isSelf =
    object === NONE
      ? extraction.lexicalContext.isBody || !extraction.scopes.isInFunction
      : tree.text(object) === 'self' || tree.text(object) === extraction.definitions[extraction.owner]?.name;
  const docs = readDocComment(extraction, node);
  const isStatic = object !== NONE || extraction.lexicalContext.isStatic;
  const list = parameters ? extraction.getHeaderText(parameters).replace(/^(?!\()(.*)$/s, '($1)') : '';
  if (extraction.currentClass.bases.length > 0 && /^(test_|(setup|teardown)$)/.test(text) && extraction.isInTests)
    extraction.addTest(text.startsWith('test_') ? 'case' : 'hook', text, node);
  const signature = `def ${isStatic ? `${tree.text(object) || 'self'}.` : ''}${text}${list}`;
  const definition = extraction.runInContext({ isPublic: extraction.lexicalContext.isPublic || object !== NONE }, () =>
    defineMethod(extraction, {
      name,
      node,
      signature,
      isStatic,
      purpose: docs.purpose,
      flags: isSelf ? 0 : DefinitionFlag.Local | DefinitionFlag.ExternallyInvoked,
    }),
  );
  const lexicalContext = {
    self: isSelf ? getSelfType(extraction, isStatic) : UNKNOWN,
    isStatic,
    isBody: false,
    method: text,
  };
  extraction.definitions[definition]!.value = extraction.visitInside(definition, () =>
    extraction.runInContext(lexicalContext, () =>
      extraction.scopes.runInFunction(() => visitMethod(extraction, node, docs)),
    ),
  );
}

export const methodHandlers: NodeHandlers<RubyExtraction> = {
  method: visitMethodDefinition,
  singleton_method: visitMethodDefinition,
  lambda: (extraction, node) =>
    extraction.scopes.runInBlock(() => {
      declareParameters(extraction, extraction.tree.field(node, 'parameters'), () => UNKNOWN);
      extraction.collectReturnType(() =>
        extraction.runInContext(
          { self: extraction.lexicalContext.isBody ? getClassOrInstance(extraction) : extraction.lexicalContext.self },
          () => visitBlock(extraction, extraction.tree.field(node, 'body')),
        ),
      );
      return extraction.terms.stubInstance('Proc');
    }),
};

/**
 * The type of `self` in a block passed from a class body, which the callee may evaluate on either the class or an
 * instance.
 */
export function getClassOrInstance(extraction: RubyExtraction): Term {
  return extraction.terms.intersection([getSelfType(extraction, false), extraction.currentClass.classTerm]);
}
