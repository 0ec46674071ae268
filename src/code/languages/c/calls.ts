/** Handlers for calls, member access and object construction. */
import type { NodeHandlers } from '../../facts/extractor.js';
import type { ReferenceKind } from '../../facts/facts.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { CExtraction } from './extraction.js';
import {
  getNameText,
  isPlainLocal,
  type QualifiedName,
  resolveName,
  splitName,
  visitScopes,
  visitTemplateArguments,
} from './names.js';

const NAMED_CAST = /^(static|dynamic|reinterpret|const)_cast$/;
const SMART_POINTER_FACTORY = /^make_(unique|shared)$/;

/** Records a reference to the constructor of `type` at `typeNode`, and returns `type`. */
export function recordConstructorCall(
  extraction: CExtraction,
  typeNode: Node,
  type: Term,
  args: Term[],
  kind: ReferenceKind = 'call',
): Term {
  if (type !== UNKNOWN && /identifier|template_type/.test(extraction.tree.kind(typeNode)))
    extraction.addReference(
      kind,
      extraction.terms.construct(extraction.terms.classOf(type), args),
      splitName(extraction, typeNode).token,
    );
  return type;
}

/** Visits `a.b` or `a->b`. In `a->Base::b`, the member is looked up in `Base`. */
function visitMemberAccess(
  extraction: CExtraction,
  node: Node,
  isCalled: boolean,
): { term: Term; name: QualifiedName } {
  const { tree, terms } = extraction;
  const name = splitName(extraction, tree.field(node, 'field'));
  const isArrow = tree.source[tree.end(tree.field(node, 'operator')) - 1] === '>';
  const object = isArrow
    ? extraction.visitPointerOperator(tree.first(node), 'operator->')
    : extraction.visit(tree.first(node));
  const receiver = visitScopes(extraction, name.scopes) ?? object;
  return { term: terms.member(receiver, getNameText(extraction, name.token), isCalled), name };
}

function visitCallee(extraction: CExtraction, node: Node): { term: Term; name?: QualifiedName } {
  const { tree } = extraction;
  const kind = tree.kind(node);
  if (kind === 'field_expression') return visitMemberAccess(extraction, node, true);
  // In `(*pointer)(…)` and `(name)(…)`, the callee is the inner expression.
  if (kind === 'parenthesized_expression' || kind === 'pointer_expression') {
    const operand = tree.field(node, 'argument') || tree.first(node);
    if (tree.getSubtreeEnd(node) - node < 50) return visitCallee(extraction, operand);
  }
  if (kind !== 'identifier' && kind !== 'qualified_identifier' && kind !== 'template_function')
    return { term: extraction.visit(node) };
  const name = splitName(extraction, node);
  return { term: resolveName(extraction, name, true), name: isPlainLocal(extraction, name) ? undefined : name };
}

function visitCall(extraction: CExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  const { term, name } = visitCallee(extraction, tree.first(node));
  const typeArguments = visitTemplateArguments(extraction, name?.templateArguments ?? NONE);
  const args = extraction.visitEach(tree.field(node, 'arguments'));
  if (!name) return tree.kind(tree.first(node)) === 'primitive_type' ? term : terms.call(term, args);
  const text = getNameText(extraction, name.token);
  if (NAMED_CAST.test(text)) return typeArguments[0] ?? UNKNOWN;
  if (SMART_POINTER_FACTORY.test(text) && typeArguments[0])
    recordConstructorCall(extraction, tree.field(tree.first(name.templateArguments), 'type'), typeArguments[0], args);
  return extraction.addReference('call', terms.call(term, args, typeArguments), name.token, text);
}

export const callHandlers: NodeHandlers<CExtraction> = {
  call_expression: visitCall,
  field_expression(extraction, node) {
    const { term, name } = visitMemberAccess(extraction, node, false);
    return extraction.addReference('reference', term, name.token, getNameText(extraction, name.token));
  },
  new_expression(extraction, node) {
    const typeNode = extraction.tree.field(node, 'type');
    extraction.visitField(node, 'placement');
    extraction.visitField(node, 'declarator');
    return recordConstructorCall(
      extraction,
      typeNode,
      extraction.visit(typeNode),
      extraction.visitEach(extraction.tree.field(node, 'arguments')),
    );
  },
  compound_literal_expression(extraction, node) {
    const [typeNode, value] = [extraction.tree.field(node, 'type'), extraction.tree.field(node, 'value')];
    const type = extraction.visit(typeNode);
    if (!extraction.isC && !extraction.tree.childOfKind(value, 'initializer_pair'))
      return recordConstructorCall(extraction, typeNode, type, extraction.visitEach(value));
    extraction.visitExpecting(value, type);
    return type;
  },
};
