/** Filters out prototypes, `extern` variables and other forward declarations. */
import { DefinitionFlag } from '../facts/facts.js';
import type { Definition } from './source-file.js';

/** Removes each forward declaration whose definition is also in `definitions`. */
export function excludeForwardDeclarations(definitions: Definition[]): Definition[] {
  const isForwardDeclaration = (definition: Definition) =>
    definition.file.language.hasPrototypes && definition.hasFlag(DefinitionFlag.Abstract);
  if (!definitions.some(isForwardDeclaration)) return definitions;
  const definedNames = new Set(
    definitions.filter((definition) => !isForwardDeclaration(definition)).map(({ qualifiedName }) => qualifiedName),
  );
  return definitions.filter(
    (definition) => !isForwardDeclaration(definition) || !definedNames.has(definition.qualifiedName),
  );
}
