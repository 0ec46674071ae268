/** Unwraps a value to its element type, a type argument or its awaited type. */
import type { LanguageContext, ResolverContext } from './context.js';
import { dereferenceValue, getUpperBound } from './dereference.js';
import { getSignatures } from './signatures.js';
import { type AbstractValue, createUnion, listAlternatives, PROBABLY_EXTERNAL, UNKNOWN_VALUE } from './values.js';

const MAX_AWAIT_DEPTH = 3;

function mapAlternatives(
  context: ResolverContext,
  value: AbstractValue,
  transform: (value: AbstractValue) => AbstractValue | undefined,
): AbstractValue {
  const results = listAlternatives(dereferenceValue(context, value)).flatMap((alternative) => {
    if (alternative.kind === 'unknown' || alternative.kind === 'nothing') return alternative;
    return alternative.kind === 'external' ? PROBABLY_EXTERNAL : (transform(alternative) ?? []);
  });
  return results.length > 0 ? createUnion(results) : UNKNOWN_VALUE;
}

function getMethodReturnType(
  context: ResolverContext,
  receiver: AbstractValue,
  name: string,
  languageContext: LanguageContext,
): AbstractValue | undefined {
  const method = context.findMember(receiver, { name, isCalled: true, languageContext });
  return method && getSignatures(context, method, languageContext)[0]?.returnType;
}

export function getElementType(
  context: ResolverContext,
  container: AbstractValue,
  index: number,
  languageContext: LanguageContext,
): AbstractValue {
  return mapAlternatives(context, container, (value) => {
    if (value.kind === 'tuple') return index < 0 ? createUnion(value.members) : value.members[index];
    let current: AbstractValue | undefined = languageContext.wellKnownNames.iteration && value;
    for (const method of languageContext.wellKnownNames.iteration ?? [])
      current &&= getMethodReturnType(context, current, method, languageContext);
    return current;
  });
}

export function getTypeArgument(context: ResolverContext, generic: AbstractValue, index: number): AbstractValue {
  return mapAlternatives(context, generic, (value) => {
    const bounded = getUpperBound(context, value);
    return bounded.kind === 'instance' ? bounded.args[index] : undefined;
  });
}

/** Awaiting a value that is not a promise yields that value. */
export function getAwaitedType(
  context: ResolverContext,
  promise: AbstractValue,
  languageContext: LanguageContext,
  depth = 0,
): AbstractValue {
  const { awaitMethod } = languageContext.wellKnownNames;
  return createUnion(
    listAlternatives(dereferenceValue(context, promise)).map((value) => {
      const result =
        awaitMethod &&
        value.kind === 'instance' &&
        depth < MAX_AWAIT_DEPTH &&
        getMethodReturnType(context, value, awaitMethod, languageContext);
      return result ? getAwaitedType(context, result, languageContext, depth + 1) : value;
    }),
  );
}
