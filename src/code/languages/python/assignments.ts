/** Handlers for assignments, including those that declare a type alias or a type variable. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { declareTypeParameters, visitAnnotation } from './annotations.js';
import { isClassName } from './calls.js';
import { getVisibilityFlags, type PythonExtraction } from './extraction.js';
import { recordSpecialList } from './imports.js';
import { assignTarget, defineVariable } from './targets.js';

const LOWER_CASE_TYPES = /^(?:list|dict|set|frozenset|tuple|type|str|int|float|bool|bytes)$/;

function isLikelyTypeExpression(extraction: PythonExtraction, node: Node): boolean {
  const { tree } = extraction;
  let expression = extraction.unwrapParentheses(node);
  if (tree.kind(expression) !== 'subscript' && tree.text(tree.field(expression, 'operator')) !== '|') return false;
  while (tree.kind(expression) === 'subscript' || tree.kind(expression) === 'binary_operator')
    expression = tree.first(expression);
  const name = tree.text(extraction.getLastSegment(expression));
  return isClassName(name) || LOWER_CASE_TYPES.test(name);
}

function isAlias(extraction: PythonExtraction, node: Node, name: Node, value: Node): boolean {
  const annotation = extraction.tree.field(node, 'type');
  if (annotation !== NONE) return value !== NONE && extraction.tree.text(annotation).endsWith('TypeAlias');
  return /^_*[A-Z]/.test(extraction.tree.text(name)) && isLikelyTypeExpression(extraction, value);
}

function defineAlias(
  extraction: PythonExtraction,
  statement: Node,
  name: Node,
  value: Node,
  typeParameters = NONE,
): void {
  const flags = getVisibilityFlags(extraction.tree.text(name));
  const definition = extraction.define({
    kind: 'type',
    name,
    node: statement,
    flags,
    signature: extraction.getHeaderText(statement),
  });
  const fact = extraction.definitions[definition]!;
  extraction.bindDefinition(definition);
  extraction.visitInside(definition, () =>
    extraction.scopes.runInBlock(() => {
      fact.typeParameters = extraction.terms.list(declareTypeParameters(extraction, typeParameters));
      // A type definition without a `value` is not treated as an alias, so an alias of `Any` is stored as a placeholder
      // term.
      fact.value = visitAnnotation(extraction, value) || extraction.terms.reserveTerm();
    }),
  );
}

function visitValue(extraction: PythonExtraction, target: Node, value: Node, declaredType: Term): Term {
  const { tree } = extraction;
  const calleeName =
    extraction.frame.kind !== 'function' && tree.kind(value) === 'call'
      ? tree.text(extraction.getLastSegment(tree.first(value)))
      : '';
  if (calleeName !== 'TypeVar') return extraction.visitExpecting(value, declaredType);
  extraction.typeVariables.add(tree.text(target));
  const [bound, defaultType] = ['bound', 'default'].map((option) =>
    visitAnnotation(extraction, extraction.findKeywordArgument(value, option)),
  );
  return extraction.terms.typeParameter(tree.text(target), bound, defaultType);
}

function visitAssignment(extraction: PythonExtraction, node: Node): Term {
  const { tree } = extraction;
  const target = tree.first(node);
  const value = tree.field(node, 'right');
  const isName = tree.kind(target) === 'identifier';
  const isDefinition = isName && extraction.frame.kind !== 'function';
  if (isDefinition && isAlias(extraction, node, target, value)) {
    defineAlias(extraction, tree.parent(node), target, value);
    return UNKNOWN;
  }
  if (isDefinition) recordSpecialList(extraction, target, value, false);
  // In a class body, `name = name` reads the outer variable, so the field is defined after the value is visited.
  const isSelfReferential = extraction.frame.kind === 'class' && tree.text(value).includes(tree.text(target));
  const definition = isDefinition && !isSelfReferential ? defineVariable(extraction, target, node) : undefined;
  const visitRightSide = () => {
    const declaredType = visitAnnotation(extraction, tree.field(node, 'type'));
    const term = value === NONE ? declaredType : visitValue(extraction, target, value, declaredType);
    return { declaredType, term };
  };
  const { declaredType, term } =
    definition === undefined ? visitRightSide() : extraction.visitInside(definition, visitRightSide);
  assignTarget(extraction, target, term, declaredType, node);
  // Assigning a constructor call narrows an annotated local to the constructed class.
  if (isName && tree.kind(value) === 'call' && extraction.scopes.findLocal(tree.text(target))?.declaredType) {
    const isGeneric = tree.text(tree.field(node, 'type')).includes('[');
    if (!isGeneric && isClassName(tree.text(extraction.getLastSegment(tree.first(value)))))
      extraction.scopes.narrow(tree.text(target), term);
  }
  return term;
}

function declareOuterNames(extraction: PythonExtraction, node: Node, isGlobal: boolean): void {
  for (const token of extraction.tree.children(node)) {
    const name = extraction.tree.text(token);
    let scope = isGlobal ? extraction.scopes.moduleScope : (extraction.frame.scope.outer ?? extraction.frame.scope);
    while (!scope.variables?.has(name) && scope.outer) scope = scope.outer;
    extraction.frame.outerNames ??= new Map();
    extraction.frame.outerNames.set(name, scope);
  }
}

export const assignmentHandlers: NodeHandlers<PythonExtraction> = {
  assignment: visitAssignment,
  augmented_assignment(extraction, node) {
    if (extraction.frame.kind === 'module')
      recordSpecialList(extraction, extraction.tree.first(node), extraction.tree.field(node, 'right'), true);
    extraction.visitChildren(node);
  },
  named_expression(extraction, node) {
    const value = extraction.visitField(node, 'value');
    assignTarget(extraction, extraction.tree.first(node), value);
    return value;
  },
  type_alias_statement(extraction, node) {
    const { tree } = extraction;
    const left = tree.first(tree.first(node));
    const isGeneric = tree.kind(left) === 'generic_type';
    // The grammar also parses `type(a).b = c` as a type alias.
    if (!isGeneric && tree.kind(left) !== 'identifier') extraction.visitChildren(node);
    else
      defineAlias(
        extraction,
        node,
        isGeneric ? tree.first(left) : left,
        tree.field(node, 'right'),
        isGeneric ? tree.next(tree.first(left)) : NONE,
      );
  },
  global_statement: (extraction, node) => declareOuterNames(extraction, node, true),
  nonlocal_statement: (extraction, node) => declareOuterNames(extraction, node, false),
};
