/** Handlers for functions, methods and function types, including the functions that `go test` runs. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { EXTERNAL, NOTHING, type Term } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { type GoExtraction, getVisibilityFlags } from './extraction.js';
import { declareTypeParameters, getTypeName } from './types.js';

const TEST_FUNCTION = /^(?:Test|Benchmark|Fuzz|Example)(?!\p{Ll})/u;
const SUITE_HOOK = /^(?:(?:Set[uU]p|TearDown)(?:Suite|Test|SubTest)|(?:Before|After)Test)$/;
/** Methods that the standard library calls through its own interfaces. */
const STANDARD_METHOD =
  /^(?:(?:Go)?String|Error|Unwrap|Is|As|Format|(?:M|Unm)arshal\w+|ServeHTTP|RoundTrip|Len|Less|Swap|Push|Pop|Read(?:At|From)?|Write(?:At|To|Header)?|Seek|Close|Scan|Value)$/;

interface ParameterInfo {
  name: Node;
  type: Term;
  isVariadic?: boolean;
}

/** Returns one entry per parameter or result, named or not. */
function visitParameterList(extraction: GoExtraction, list: Node): ParameterInfo[] {
  const { tree } = extraction;
  if (tree.kind(list) !== 'parameter_list') return list === NONE ? [] : [{ name: NONE, type: extraction.visit(list) }];
  return tree.children(list).flatMap((group) => {
    const names = tree.fields(group, 'name');
    const type = extraction.visitField(group, 'type');
    const isVariadic = tree.kind(group) === 'variadic_parameter_declaration';
    return (names.length > 0 ? names : [NONE]).map((name) => ({ name, type, isVariadic }));
  });
}

/** Visits a function, a method or a signature, and returns its `Function` term. */
export function visitFunction(extraction: GoExtraction, node: Node, receiver: ParameterInfo[] = []): Term {
  const { tree, terms } = extraction;
  return extraction.scopes.runInFunction(() => {
    const typeParameters = declareTypeParameters(extraction, node);
    const parameters = visitParameterList(extraction, tree.field(node, 'parameters'));
    const results = visitParameterList(extraction, tree.field(node, 'result'));
    const body = tree.field(node, 'body');
    if (body !== NONE) {
      // Parameters are declared after their types are resolved: in `func(url url.URL) url.URL`, the parameter does not
      // shadow the package.
      for (const { name, type, isVariadic } of [...receiver, ...parameters, ...results])
        if (name !== NONE)
          extraction.declareLocal(name, isVariadic ? terms.stubInstance('container', [EXTERNAL, type]) : type);
      extraction.visitChildren(body);
    }
    const isVariadic = parameters.at(-1)?.isVariadic;
    return terms.function({
      parameters: parameters.map(({ type }) => type),
      requiredCount: parameters.length - (isVariadic ? 1 : 0),
      isVariadic,
      typeParameters,
      returns: results.length > 1 ? terms.tuple(results.map(({ type }) => type)) : (results[0]?.type ?? NOTHING),
    });
  });
}

function recordTest(extraction: GoExtraction, node: Node, name: string, isMethod: boolean): void {
  const isHook = isMethod ? SUITE_HOOK.test(name) : name === 'TestMain';
  if (!isHook && !TEST_FUNCTION.test(name)) return;
  const parameters = extraction.tree.text(extraction.tree.field(node, 'parameters'));
  const hasNoParameters = isMethod || name.startsWith('Example');
  if (isHook || (hasNoParameters && parameters === '()') || /^\(\w* ?\*\w+\.[TBFC]\)$/.test(parameters))
    extraction.addTest(isHook ? 'hook' : 'case', name, node);
}

/** Whether a directive above the function exports it to C, WebAssembly or the linker. */
function isLinkedByName({ tree }: GoExtraction, node: Node): boolean {
  const previous = tree.previous(node);
  return tree.isComment(previous) && /^\/\/(?:export|go:linkname|go:wasmexport) /.test(tree.text(previous));
}

function defineFunction(extraction: GoExtraction, node: Node, receiver?: ParameterInfo): number {
  const { tree } = extraction;
  const name = tree.field(node, 'name');
  const body = tree.field(node, 'body');
  const text = tree.text(name);
  const isExternallyInvoked = receiver
    ? STANDARD_METHOD.test(text)
    : text === 'init' || text === 'main' || text === '_' || isLinkedByName(extraction, node);
  const definition = extraction.define({
    kind: receiver ? 'method' : 'function',
    name,
    node,
    flags: getVisibilityFlags(text) | (isExternallyInvoked ? DefinitionFlag.ExternallyInvoked : 0),
    signature: extraction.getHeaderText(node, body),
  });
  recordTest(extraction, node, text, receiver !== undefined);
  extraction.definitions[definition]!.value = extraction.visitInside(definition, () =>
    visitFunction(extraction, node, receiver && [receiver]),
  );
  return definition;
}

/** Resolves the receiver type. In `(s *Stack[T])`, the method redeclares the type's parameters. */
function visitReceiverType(extraction: GoExtraction, token: Node): Term {
  const { tree, terms } = extraction;
  const receiverType = extraction.addReference('extend', extraction.lookup(tree.text(token)), token);
  const parameters = tree.children(tree.field(tree.parent(token), 'type_arguments')).map((parameter, index) => {
    const constraint = terms.typeArgument(terms.instance(receiverType), index);
    return extraction.scopes.declare(tree.text(parameter), terms.typeParameter(tree.text(parameter), constraint))
      .declaredType;
  });
  return terms.instance(receiverType, parameters);
}

function visitMethodDeclaration(extraction: GoExtraction, node: Node): void {
  const { tree } = extraction;
  const receiver = tree.first(tree.field(node, 'receiver'));
  const name = getTypeName(extraction, tree.field(receiver, 'type'));
  const extension = extraction.define({
    kind: 'extension',
    name,
    node,
    flags: getVisibilityFlags(tree.text(name)),
    docSummary: '',
  });
  extraction.visitInside(extension, () =>
    extraction.scopes.runInBlock(() => {
      // Free names resolve identically in every method, so their terms can be shared.
      extraction.context = -1;
      const type = visitReceiverType(extraction, name);
      extraction.definitions[extension]!.value = type;
      defineFunction(extraction, node, { name: tree.field(receiver, 'name'), type });
    }),
  );
}

export const functionHandlers: NodeHandlers<GoExtraction> = {
  function_declaration: (extraction, node) => extraction.bindDefinition(defineFunction(extraction, node)),
  method_declaration: visitMethodDeclaration,
  func_literal: (extraction, node) => visitFunction(extraction, node),
  function_type: (extraction, node) => visitFunction(extraction, node),
};
