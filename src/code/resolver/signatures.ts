/** Computes the call signatures of a value. */

import { DefinitionFlag } from '../facts/facts.js';
import { readList, TERM_WIDTH, type Term, TermOp } from '../facts/terms.js';
import type { Definition, SourceFile } from '../graph/source-file.js';
import type { LanguageContext, ResolverContext } from './context.js';
import { dereferenceValue, getDefinitionValue, getUpperBound } from './dereference.js';
import { getDeclaredMembers, getLinearization } from './linearization.js';
import { createEmptyList, memoizeQuery } from './memoized-query.js';
import { deduplicateOverloads } from './prototypes.js';
import { applySubstitutions, createBlockBindings } from './substitution.js';
import {
  type AbstractValue,
  createNamedValue,
  type DeferredValue,
  findVariable,
  type InstanceValue,
  listFunctions,
  type NamedValue,
  type TypeBindings,
  UNKNOWN_VALUE,
} from './values.js';

const MAX_INDIRECTION_DEPTH = 6;

/** Returns the label of a named parameter or argument. */
export function getLabel({ facts }: SourceFile, term: Term): string | undefined {
  const row = term * TERM_WIDTH;
  return facts.terms[row] === TermOp.Entry ? facts.strings[facts.terms[row + 1]!] : undefined;
}

/** A sentinel in a function's bindings, which indicates that the receiver parameter is already bound. */
export const BOUND_RECEIVER: TypeBindings = { parameters: [], values: [], self: undefined };

export class FunctionSignature {
  readonly parameters: Term[];
  readonly requiredCount: number;
  readonly isVariadic: boolean;
  readonly #context: ResolverContext;
  readonly #function: DeferredValue;
  readonly #receiver: Term | undefined;
  readonly #returnTerm: Term;
  readonly #typeParameters: Term;
  /** Caches the return type at index 0, followed by the parameter types. Provisional types are not cached. */
  readonly #types: (AbstractValue | undefined)[];

  constructor(
    context: ResolverContext,
    functionValue: DeferredValue,
    /** The definition that declares the signature. Undefined for a lambda or a function type. */
    readonly definition: Definition | undefined,
  ) {
    const { terms } = functionValue.file.facts;
    const row = functionValue.term * TERM_WIDTH;
    const arity = terms[row + 3]! * TERM_WIDTH;
    this.parameters = readList(terms, terms[row + 1]!);
    const hasReceiver =
      this.parameters.length > 0 &&
      getLabel(functionValue.file, this.parameters[0]!) === 'this' &&
      (!definition || functionValue.bindings.includes(BOUND_RECEIVER));
    this.#receiver = hasReceiver ? this.parameters.shift() : undefined;
    this.requiredCount = terms[arity + 2]! - Number(hasReceiver);
    this.isVariadic = terms[arity + 3] === 1;
    this.#returnTerm = terms[row + 2]!;
    this.#typeParameters = terms[arity + 1]!;
    this.#context = context;
    this.#function = functionValue;
    this.#types = new Array(this.parameters.length + 1);
  }

  acceptsArgumentCount(argumentCount: number): boolean {
    return argumentCount >= this.requiredCount && (this.isVariadic || argumentCount <= this.parameters.length);
  }

  findParameterIndex(label: string): number {
    return this.#listLabels().findIndex((parameterLabel) => parameterLabel === label || parameterLabel === `${label}=`);
  }

  /** The indexes of the labelled parameters that require an argument. */
  get requiredIndexes(): number[] {
    return this.#listLabels().flatMap((label, parameterIndex) =>
      label === undefined || /[=*]$/.test(label) ? [] : parameterIndex,
    );
  }

  #listLabels(): (string | undefined)[] {
    return this.parameters.map((term) => getLabel(this.#function.file, term));
  }

  /** Returns the type of parameter `index`. A variadic parameter also covers all later indexes. */
  getParameterType(index: number): AbstractValue {
    const parameterIndex = this.isVariadic ? Math.min(index, this.parameters.length - 1) : index;
    const term = this.parameters[parameterIndex];
    return term === undefined
      ? UNKNOWN_VALUE
      : (this.#types[parameterIndex + 1] ?? this.#evaluateCached(term, parameterIndex + 1));
  }

  get receiver(): AbstractValue | undefined {
    return this.#receiver === undefined ? undefined : this.#evaluateType(this.#receiver);
  }

  get returnType(): AbstractValue {
    return this.#types[0] ?? this.#evaluateCached(this.#returnTerm, 0);
  }

  get typeParameters(): AbstractValue[] {
    return this.#context.evaluateList(this.#function.file, this.#typeParameters);
  }

  #evaluateCached(term: Term, slot: number): AbstractValue {
    const { cycleCount } = this.#context;
    const type = this.#evaluateType(term);
    if (this.#context.cycleCount === cycleCount) this.#types[slot] = type;
    return type;
  }

  #evaluateType(term: Term): AbstractValue {
    return applySubstitutions(
      dereferenceValue(this.#context, this.#context.evaluate(this.#function.file, term)),
      this.#function.bindings,
    );
  }
}

export function listDeclaredSignatures(
  context: ResolverContext,
  value: NamedValue,
  definitions: Definition[],
): FunctionSignature[] {
  const signatures: FunctionSignature[] = [];
  for (const definition of definitions) {
    const functionValue = getDefinitionValue(context, definition, value);
    if (functionValue.kind === 'function') signatures.push(new FunctionSignature(context, functionValue, definition));
  }
  return signatures;
}

/** Returns the signatures of the callable definitions of `value`. */
export function getFunctionSignatures(context: ResolverContext, value: NamedValue): FunctionSignature[] {
  if (value.signatures) return value.signatures as FunctionSignature[];
  const { cycleCount } = context;
  const signatures = listDeclaredSignatures(context, value, listFunctions(value));
  if (context.cycleCount === cycleCount) value.signatures = signatures.slice();
  return signatures;
}

/** Returns the single abstract method of a functional interface. */
function findFunctionalMethod(
  context: ResolverContext,
  type: InstanceValue,
  { wellKnownNames, stubs }: LanguageContext,
): Definition | undefined {
  const root = stubs.findDefinitionsByName(wellKnownNames.rootType ?? '')[0];
  for (const base of type.definition.kind === 'interface' ? getLinearization(context, type) : []) {
    const members = base.kind === 'instance' ? [...getDeclaredMembers(context, base.definition).values()].flat() : [];
    const abstractMethods = members.filter(
      (member) =>
        member.isCallable &&
        member.hasFlag(DefinitionFlag.Abstract) &&
        !(root && getDeclaredMembers(context, root).has(member.name)),
    );
    if (abstractMethods.length > 0) return abstractMethods.length === 1 ? abstractMethods[0] : undefined;
  }
  return undefined;
}

/**
 * Returns the call signatures of `callee`, or an empty array if `callee` is not known to be callable. For a class, use
 * `getConstructorSignatures`.
 */
export function getSignatures(
  context: ResolverContext,
  callee: AbstractValue,
  languageContext: LanguageContext,
  depth = 0,
): FunctionSignature[] {
  if (depth > MAX_INDIRECTION_DEPTH) return [];
  const value = getUpperBound(context, callee);
  if (value.kind === 'function') return [new FunctionSignature(context, value, undefined)];
  if (value.kind === 'named' && listFunctions(value).length > 0) return getFunctionSignatures(context, value);
  return getIndirectSignatures(context, value, languageContext, depth);
}

function getIndirectSignatures(
  context: ResolverContext,
  value: AbstractValue,
  languageContext: LanguageContext,
  depth: number,
): FunctionSignature[] {
  const followValue = (next: AbstractValue | undefined) =>
    next ? getSignatures(context, next, languageContext, depth + 1) : [];
  const followMember = (name: string | undefined) =>
    followValue(name === undefined ? undefined : context.findMember(value, { name, isCalled: true, languageContext }));
  switch (value.kind) {
    case 'named': {
      const variable = findVariable(value);
      return followValue(variable && getDefinitionValue(context, variable, value));
    }
    case 'instance': {
      const { functionalInterfaces } = languageContext.features;
      const { callMember } = languageContext.wellKnownNames;
      const functionBase = getLinearization(context, value).find(({ kind }) => kind === 'function');
      if (functionBase) return followValue(functionBase);
      const method = functionalInterfaces ? findFunctionalMethod(context, value, languageContext) : undefined;
      return method
        ? followMember(method.name).filter(({ definition }) => definition === method)
        : followMember(callMember);
    }
    case 'record':
      return followMember(languageContext.wellKnownNames.callMember);
    case 'union':
    case 'intersection':
      return value.members.flatMap(followValue);
    default:
      return [];
  }
}

const listDeclaredConstructors = memoizeQuery(
  (context, type): Definition[] =>
    deduplicateOverloads(
      [...getDeclaredMembers(context, type).values()].flat().filter(({ kind }) => kind === 'constructor'),
    ),
  createEmptyList,
);

/** Returns the declared or inherited constructors of `type`, in terms of its type parameters. */
export function getConstructorSignatures(
  context: ResolverContext,
  type: InstanceValue,
  languageContext: LanguageContext,
): FunctionSignature[] {
  const linearization = languageContext.features.inheritsConstructors ? getLinearization(context, type) : [type];
  for (const base of linearization) {
    if (base.kind !== 'instance') continue;
    const { definition } = base;
    const constructors = listDeclaredConstructors(context, definition);
    if (constructors.length === 0) continue;
    const bindings = createBlockBindings(context, constructors, base, type);
    return listDeclaredSignatures(context, createNamedValue(constructors, bindings), constructors);
  }
  return [];
}
