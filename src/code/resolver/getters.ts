/** Resolves the property `name` to a method such as `getName`, across the languages of one family. */
import { DefinitionFlag } from '../facts/facts.js';
import type { MemberQuery, ResolverContext } from './context.js';
import { isInconclusive } from './names.js';
import { getSignatures } from './signatures.js';
import { type AbstractValue, createNamedValue } from './values.js';

/**
 * Resolves a property access to a getter method. `member` is the result of looking up the property name itself on
 * `receiver`.
 */
export function resolveGetterProperty(
  context: ResolverContext,
  receiver: AbstractValue,
  member: AbstractValue,
  query: MemberQuery,
): AbstractValue | undefined {
  const { name, languageContext, from } = query;
  if (!languageContext.features.readsGetters || query.isCalled) return undefined;
  const field = member.kind === 'named' ? member.definitions[0]! : undefined;
  if (!isInconclusive(member) && !(field?.hasFlag(DefinitionFlag.Private) && field.file !== from)) return undefined;
  const getterName = /^is\p{Lu}/u.test(name) ? name : `get${name[0]?.toUpperCase()}${name.slice(1)}`;
  const result = context.findMember(receiver, { ...query, name: getterName, isCalled: true });
  if (result?.kind !== 'named') return undefined;
  const signature = getSignatures(context, result, languageContext).find((candidate) =>
    candidate.acceptsArgumentCount(0),
  );
  return signature && { ...createNamedValue([signature.definition!]), result: signature.returnType };
}
