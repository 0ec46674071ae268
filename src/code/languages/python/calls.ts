/** Handlers for calls, including built-in functions whose result depends on the syntax of their arguments. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { visitAnnotation } from './annotations.js';
import type { PythonExtraction } from './extraction.js';
import { getImportModuleSpecifier, recordSpecialList } from './imports.js';

const CLASS_NAME = /^_*[A-Z].*[a-z]/;

export function isClassName(name: string): boolean {
  return CLASS_NAME.test(name);
}

/**
 * Returns the result type of a call of the built-in function `name`, or undefined if that function has no special
 * handling.
 */
function inferBuiltinResult(
  extraction: PythonExtraction,
  name: string,
  isUnqualified: boolean,
  args: Node[],
  values: Term[],
): Term | undefined {
  const { terms } = extraction;
  const first = values[0] ?? UNKNOWN;
  switch (name) {
    case 'super':
      return isUnqualified
        ? terms.super(args.length > 0 ? terms.instance(first) : (extraction.enclosingClass?.self ?? UNKNOWN))
        : undefined;
    case 'type':
      return isUnqualified && args.length === 1 ? terms.classOf(first) : undefined;
    case '__new__':
      return terms.instance(first);
    case 'property':
      return isUnqualified ? terms.call(first) : undefined;
    case 'getattr': {
      const attribute = isUnqualified ? extraction.getLiteralText(args[1] ?? NONE) : undefined;
      return attribute && first
        ? extraction.addReference('reference', terms.member(first, attribute), args[1]!, attribute)
        : undefined;
    }
    case 'import_module': {
      const specifier = getImportModuleSpecifier(extraction, args);
      return specifier ? extraction.addImport(specifier, args[0]!, 'lazy') : undefined;
    }
    case '__import__': {
      const specifier = extraction.getLiteralText(args[0] ?? NONE);
      if (specifier) extraction.addImport(specifier, args[0]!, 'lazy');
      // The result is the top-level package or the module itself, depending on `fromlist`.
      return undefined;
    }
    default:
      return undefined;
  }
}

function isTypingCast(extraction: PythonExtraction, callee: Node, args: Node[]): boolean {
  return args.length === 2 && /^(?:(?:t|tp|typing\w*)\.)?cast$/.test(extraction.tree.text(callee));
}

function visitCall(extraction: PythonExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  let callee = extraction.unwrapParentheses(tree.first(node));
  let typeArguments: Term[] | undefined;
  if (tree.kind(callee) === 'subscript' && isClassName(tree.text(extraction.getLastSegment(tree.first(callee))))) {
    typeArguments = tree.fields(callee, 'subscript').map((argument) => visitAnnotation(extraction, argument));
    callee = tree.first(callee);
  }
  const token = extraction.getLastSegment(callee);
  const name = tree.text(token);
  const isUnqualified = token === callee;
  let target: Term;
  if (token === NONE) target = extraction.visit(callee);
  else if (isUnqualified) target = extraction.lookup(name);
  else {
    const receiver = extraction.visit(tree.first(callee));
    target = name === '__class__' ? terms.classOf(receiver) : terms.member(receiver, name);
  }

  const list = tree.field(node, 'arguments');
  const args = tree.kind(list) === 'argument_list' ? tree.children(list) : [list];
  if (name === 'cast' && isTypingCast(extraction, callee, args)) {
    extraction.visit(args[1]!);
    return visitAnnotation(extraction, args[0]!);
  }
  if (!isUnqualified && extraction.frame.kind === 'module' && (name === 'extend' || name === 'append'))
    recordSpecialList(extraction, tree.first(callee), args[0] ?? NONE, true);
  let values: Term[] = [];
  const term = extraction.visitArguments(
    args,
    (argument) =>
      tree.kind(tree.kind(argument) === 'keyword_argument' ? tree.field(argument, 'value') : argument) === 'lambda',
    (argumentValues) => {
      values = argumentValues;
      return terms.call(target, argumentValues, typeArguments);
    },
  );
  if (token !== NONE && target !== UNKNOWN) extraction.addReference('call', term, token, name);
  return inferBuiltinResult(extraction, name, isUnqualified, args, values) ?? term;
}

export const callHandlers: NodeHandlers<PythonExtraction> = {
  call: visitCall,
  keyword_argument(extraction, node) {
    const value = extraction.visitExpecting(extraction.tree.field(node, 'value'), extraction.getExpectedType(node));
    return extraction.terms.labelled(extraction.tree.text(extraction.tree.first(node)), value);
  },
};
