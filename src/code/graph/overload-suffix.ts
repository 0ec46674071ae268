/**
 * Matches the suffix of a symbol id that selects an overload: parameter types, as in `(String, int)`, or a trait, as in
 * `(Display)`.
 */
import type { Definition } from './source-file.js';

function stripTypeArguments(text: string): string {
  const stripped = text.replace(/<[^<>]*>/g, '');
  return stripped === text ? text : stripTypeArguments(stripped);
}

function tokenizeParameters(text: string): string[][] {
  const list = /\((.*)\)/s.exec(stripTypeArguments(text))?.[1] ?? '';
  return list
    .split(',')
    .map((parameter): string[] => parameter.match(/[\p{L}\p{N}_$]+|\[\]|\.\.\./gu) ?? [])
    .filter((tokens) => tokens.length > 0);
}

export function selectOverload(definitions: Definition[], suffix: string): Definition[] {
  const requested = tokenizeParameters(suffix);
  const byTypes = definitions.filter(({ fact, name }) => {
    const declared = tokenizeParameters(fact.signature.slice(fact.signature.indexOf(name)));
    const matchesParameter = (tokens: string[], index: number) =>
      tokens.every((token) => declared[index]!.includes(token)) &&
      tokens.includes('[]') === declared[index]!.includes('[]');
    return declared.length === requested.length && requested.every(matchesParameter);
  });
  const trait = suffix.slice(1, -1).replaceAll(' ', '');
  const byTrait = definitions.filter(
    ({ parent }) => trait && parent?.kind === 'extension' && parent.fact.signature.replaceAll(' ', '').includes(trait),
  );
  return byTrait.length > 0 ? byTrait : byTypes;
}
