/** Narrows a value after a type guard, such as `isinstance`. */
import type { LanguageContext, ResolverContext } from './context.js';
import { dereferenceValue, getUpperBound } from './dereference.js';
import { upcastInstance } from './linearization.js';
import { instantiateStub } from './names.js';
import { type AbstractValue, createUnion, listAlternatives } from './values.js';

function isOfType(
  context: ResolverContext,
  value: AbstractValue,
  type: AbstractValue,
  languageContext: LanguageContext,
): boolean {
  const bound =
    value.kind === 'tuple'
      ? instantiateStub(context, languageContext, languageContext.wellKnownNames.tupleType, [])
      : getUpperBound(context, value);
  return bound.kind === 'instance' && type.kind === 'instance' && !!upcastInstance(context, bound, type.definition);
}

/**
 * Narrows `subject` by a type guard for `type`, whose outcome is `isMatch`. An alternative that is already a subtype of
 * `type` keeps its subtype and type arguments.
 */
export function narrowType(
  context: ResolverContext,
  subject: AbstractValue,
  type: AbstractValue,
  isMatch: boolean,
  languageContext: LanguageContext,
): AbstractValue {
  const alternatives = listAlternatives(dereferenceValue(context, subject));
  const guardTypes = listAlternatives(type);
  if (!isMatch) {
    const rest = alternatives.filter(
      (value) => !guardTypes.some((guardType) => isOfType(context, value, guardType, languageContext)),
    );
    return createUnion(rest.length > 0 ? rest : alternatives);
  }
  return createUnion(
    guardTypes.flatMap((guardType) => {
      const matching = alternatives.filter((value) => isOfType(context, value, guardType, languageContext));
      if (matching.length > 0) return matching;
      // An instance that passes a type guard for a different class has the members of both classes.
      return alternatives.length === 1 && getUpperBound(context, alternatives[0]!).kind === 'instance'
        ? [{ kind: 'intersection', members: [guardType, alternatives[0]!] }]
        : [guardType];
    }),
  );
}
