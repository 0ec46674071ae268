/** Finds the additions, removals and modifications that a change makes to the public API of source files. */
import { getBaseName } from '../../util/paths.js';
import type { Definition } from '../graph/source-file.js';
import { type CodeChange, diffExportedNames } from './code-change.js';

export interface ApiChange {
  id: string;
  file: string;
  kind: 'added' | 'removed' | 'changed' | 'moved';
  /** The signatures that exist in only one version. Empty for a re-export. */
  before: string[];
  after: string[];
  movedTo?: string;
}

function filterPublic(overloads: Definition[]): Definition[] {
  return overloads.filter(({ isPublic, isTestCode, file }) => isPublic && !isTestCode && file.role === 'source');
}

function subtractSignatures(definitions: Definition[], otherDefinitions: Definition[]): string[] {
  const listSignatures = (overloads: Definition[]) => overloads.map(({ fact, name }) => fact.signature || name);
  const otherSignatures = new Set(listSignatures(otherDefinitions));
  return listSignatures(definitions).filter((signature) => !otherSignatures.has(signature));
}

function findReExportChanges(change: CodeChange, reportedIds: Set<string>): ApiChange[] {
  return change.files.flatMap((path) => {
    const file = change.graph.findFile(path);
    if (file?.role !== 'source' || !(file.facts.exports || getBaseName(path) === file.language.packageFile)) return [];
    return Object.entries(diffExportedNames(change, path)).flatMap(([kind, names]) =>
      names
        .filter((name) => !reportedIds.has(`${path}#${name}`) && !name.startsWith('_'))
        .map((name) => ({
          id: `${path}#${name}`,
          file: path,
          kind: kind as 'added' | 'removed',
          before: [],
          after: [],
        })),
    );
  });
}

/**
 * Returns the public API changes in `change`, with removals first. Members of an added, removed or moved definition are
 * not listed separately.
 */
export function findApiChanges(change: CodeChange): ApiChange[] {
  const moveTargetIds = new Set(
    change.definitions.flatMap(({ before, movedTo }) => (movedTo && filterPublic(before)[0] ? movedTo.id : [])),
  );
  const addedOrRemovedIds = new Set<string | undefined>();
  const changes = change.definitions.flatMap(({ id, kind: changeKind, movedTo, ...versions }): ApiChange | [] => {
    const [before, after] = [filterPublic(versions.before), filterPublic(versions.after)];
    const definition = after[0] ?? before[0];
    if (!definition || changeKind === 'body') return [];
    if (!before[0] || !after[0]) addedOrRemovedIds.add(id);
    // The signature of a type alias already includes its fields.
    if (
      addedOrRemovedIds.has(definition.parent?.id) ||
      moveTargetIds.has(id) ||
      (definition.kind === 'field' && definition.parent?.kind === 'type' && definition.parent.fact.value)
    )
      return [];
    const kind = !before[0] ? 'added' : after[0] ? 'changed' : movedTo ? 'moved' : 'removed';
    return {
      id,
      file: definition.file.path,
      kind,
      before: subtractSignatures(before, after),
      after: subtractSignatures(after, before),
      movedTo: movedTo?.id,
    };
  });
  const order = ['removed', 'moved', 'changed', 'added'];
  return [...changes, ...findReExportChanges(change, new Set(change.definitions.map(({ id }) => id)))].sort(
    (a, b) => order.indexOf(a.kind) - order.indexOf(b.kind),
  );
}
