/** Reads function parameters and builds function types. */

import { NOTHING, type Term } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { visitAnnotation } from './annotations.js';
import type { PythonExtraction } from './extraction.js';

export interface PythonParameter {
  name: string;
  token: Node;
  annotation: Node;
  kind: 'positional' | 'rest' | 'keywords';
  hasDefault: boolean;
  /** The expected type of one argument. For `*args` and `**kwargs`, it differs from the type of the variable. */
  argumentType: Term;
  /** The type of the variable if it is annotated, or else `UNKNOWN`. */
  declaredType: Term;
  /** The initial value of the variable. */
  value: Term;
}

function readParameter(extraction: PythonExtraction, node: Node, contextualType: Term): PythonParameter {
  const { tree, terms } = extraction;
  const pattern = tree.kind(node).endsWith('_parameter') ? tree.first(node) : node;
  const isRest = tree.kind(pattern) === 'list_splat_pattern';
  const kind = isRest ? 'rest' : tree.kind(pattern) === 'dictionary_splat_pattern' ? 'keywords' : 'positional';
  const token = kind === 'positional' ? pattern : tree.first(pattern);
  const annotation = tree.field(node, 'type');
  const defaultNode = tree.field(node, 'value');
  const argumentType = visitAnnotation(extraction, annotation);
  const defaultValue = extraction.visit(defaultNode);
  let value = argumentType || contextualType;
  if (kind !== 'positional')
    value = isRest
      ? terms.stubInstance('tuple', [argumentType])
      : terms.stubInstance('dict', [extraction.getBuiltinType('str'), argumentType]);
  else if (annotation === NONE && defaultValue === NOTHING) value ||= extraction.optionalPlaceholder;
  else if (annotation === NONE && !tree.text(defaultNode).startsWith('_')) value = terms.prefer(value, defaultValue);
  return {
    name: tree.text(token),
    token,
    annotation,
    kind,
    hasDefault: defaultNode !== NONE,
    argumentType,
    declaredType: argumentType && value,
    value,
  };
}

/**
 * Visits annotations and defaults, which are evaluated in the enclosing scope. `expected` is the contextual type of a
 * lambda.
 */
export function readParameters(extraction: PythonExtraction, list: Node, expected: Term): PythonParameter[] {
  return extraction.tree
    .children(list)
    .filter((node) => !extraction.tree.kind(node).endsWith('_separator'))
    .map((node, index) => readParameter(extraction, node, extraction.terms.parameter(expected, index)));
}

/** Creates the term for a parameter. Only an annotated parameter requires a label for matching keyword arguments. */
function createParameterTerm({ terms }: PythonExtraction, { name, kind, argumentType }: PythonParameter): Term {
  if (kind === 'keywords') return terms.labelled('**', argumentType);
  return kind === 'positional' && argumentType && name !== 'this' ? terms.labelled(name, argumentType) : argumentType;
}

export function createFunctionType(
  extraction: PythonExtraction,
  parameters: PythonParameter[],
  returns: Term,
  typeParameters?: Term[],
): Term {
  const variadicIndex = parameters.findIndex(({ kind }) => kind !== 'positional');
  return extraction.terms.function({
    parameters: (variadicIndex < 0 ? parameters : parameters.slice(0, variadicIndex + 1)).map((parameter) =>
      createParameterTerm(extraction, parameter),
    ),
    requiredCount: parameters.filter(({ kind, hasDefault }) => kind === 'positional' && !hasDefault).length,
    isVariadic: variadicIndex >= 0,
    typeParameters,
    returns,
  });
}
