/**
 * Finds the files whose links an edit may change.
 *
 * Soundness: a file that is not reported must have the same links as after a full relink, apart from renumbered
 * targets. This rests on these invariants:
 * - A file reaches another file's function, variable or type alias only through a name in its own string table, or
 *   through a definition whose value depends on it. So a changed name dirties the terms that reference it, and each
 *   definition or binding with a dirty term changes its own name in turn, until a fixed point.
 * - A change that the resolver can observe without looking up its name forces a full relink. `FullRelinkReason` lists
 *   these changes. A dirty term in the stubs also forces one.
 * - Heuristic matches depend on every definition of a name, so a file that references a directly edited name is stale
 *   even if none of its terms is dirty. Parameter-only changes are exempt, in languages where parameters never select a
 *   target.
 * - The file set, manifests and module resolution are unchanged, which `loadGraph` and `planRelink` verify.
 * A new implicit lookup in the resolver must take its name from `WellKnownNames`, or be handled here as getters are.
 */
import { type DefinitionFact, DefinitionFlag, type FileFacts } from '../../facts/facts.js';
import { TERM_WIDTH, type Term, UNKNOWN } from '../../facts/terms.js';
import type { Definition, SourceFile } from '../../graph/source-file.js';
import { listWellKnownNames } from '../../languages/language.js';
import type { LanguageContext } from '../../resolver/context.js';
import { isGeneric } from '../../resolver/inference.js';
import type { ReferenceResolver } from '../../resolver/resolver.js';
import { getSignatures } from '../../resolver/signatures.js';
import { listAlternatives } from '../../resolver/values.js';
import { DirtyState, propagateDirtyStates } from './dirty-terms.js';
import type { InterfaceChange } from './interface-diff.js';

type InterfaceChangesByFile = Map<SourceFile, InterfaceChange>;

/** Above this fraction of stale files, further analysis costs more than a full relink. */
const MAX_STALE_RATIO = 0.7;
const NAME_RESOLVED_KINDS = /^(function|method|property|field|variable|variant|macro)$/;

function isFunctionLocal({ kind, flags }: DefinitionFact): boolean {
  return !!(flags & DefinitionFlag.Local) && /^(function|variable)$/.test(kind);
}

/** The changes whose effects cannot be traced by name. */
type FullRelinkReason =
  /**
   * A type, its bases, a constructor or a namespace. Member lookups and conversions depend on these definitions without
   * a name lookup.
   */
  | 'structural definition'
  /** An abstract method, in a language where it can be the signature that a lambda converts to. */
  | 'functional interface'
  /** A definition that `WellKnownNames` lists, such as an iterator method. */
  | 'well-known name'
  /** The source of a wildcard import, which can supply any name. */
  | 'wildcard'
  /** In parameter-only mode: the change reached a definition or binding that other files can reference. */
  | 'escaped parameter change';

/** Records each change to a name under an increasing version, so that a file is revisited only for newer changes. */
class ChangeLog {
  /** The number of recorded changes. */
  version = 0;
  readonly #versionByName = new Map<string, number>();

  record(name: string): void {
    this.#versionByName.set(name, ++this.version);
  }

  hasChanged(name: string, sinceVersion = 0): boolean {
    return (this.#versionByName.get(name) ?? 0) > sinceVersion;
  }

  listNames(): Iterable<string> {
    return this.#versionByName.keys();
  }
}

class InvalidationPropagator {
  readonly changes = new ChangeLog();
  /**
   * The first detected reason for a full relink. Once this field is set, the other propagation results are incomplete.
   */
  fullRelinkReason: FullRelinkReason | undefined;
  /**
   * Names for which every reference is dirty. For the other changed names, only references that may resolve to
   * `#changedMembers` are dirty.
   */
  readonly #unrestrictedNames = new Set<string>();
  readonly #changedMembers = new Set<Definition>();
  readonly #wellKnownNames: Set<string>;

  constructor(
    private readonly resolver: ReferenceResolver,
    private readonly languageContexts: LanguageContext[],
    /**
     * The edited functions, set only if all changes are to their parameters. If propagation then changes a non-local
     * definition or binding, parameter-only mode fails and sets `fullRelinkReason`.
     */
    readonly parameterOnlyChanges?: Set<Definition>,
  ) {
    this.#wellKnownNames = new Set(
      languageContexts.flatMap(({ wellKnownNames }) => listWellKnownNames(wellKnownNames)),
    );
  }

  addEdit({ facts, allDefinitions }: SourceFile, { removed, added, changed, rebound }: InterfaceChange): void {
    for (const fact of removed) this.#addDefinition(fact);
    for (const index of added) this.#addDefinition(facts.definitions[index]!);
    for (const definition of changed.map((index) => allDefinitions[index]!)) {
      this.#addDefinition(definition.fact, definition);
      if (definition.kind === 'extension') for (const { fact } of definition.children) this.#addDefinition(fact);
    }
    for (const { name, isInFileTable } of rebound) if (!(isInFileTable && facts.exports)) this.#addName(name);
  }

  /**
   * Propagates changes through the terms of `file`, and returns whether any of its links may change. `changed` and
   * `reboundNames` come from the file's own edit.
   */
  propagateThroughFile(file: SourceFile, changed: number[] = [], reboundNames: string[] = []): boolean {
    const { facts } = file;
    const states = new Uint8Array(facts.terms.length / TERM_WIDTH);
    const [localNames, changedDefinitions] = [new Set(reboundNames), new Set(changed)];
    const isAffected = (term: Term, name: string) =>
      localNames.has(name) || this.#unrestrictedNames.has(name) || this.#mayResolveToChangedMember(file, term);
    const computeChangedNameFlags = () =>
      facts.strings.map((name) => this.changes.hasChanged(name) || localNames.has(name));
    this.resolver.startFile();
    const isParameterOnlyChange = (term: Term) => {
      const value = this.parameterOnlyChanges && this.resolver.evaluate(file, term);
      return (
        value?.kind === 'named' &&
        value.definitions.length === 1 &&
        this.parameterOnlyChanges!.has(value.definitions[0]!)
      );
    };
    const hasFixedReturnType = (term: Term) =>
      getSignatures(this.resolver, this.resolver.evaluate(file, term), this.resolver.getLanguageContext(file)).every(
        ({ returnType }) => !isGeneric(returnType),
      );
    while (
      propagateDirtyStates(facts, states, {
        isNameChanged: computeChangedNameFlags(),
        isAffected,
        changedDefinitions,
        isParameterOnlyChange,
        hasFixedReturnType,
      })
    ) {
      this.#propagateToDefinitions(file, states, changedDefinitions, localNames);
      this.#propagateToTables(facts, states, localNames);
    }
    return states.includes(DirtyState.Changed);
  }

  /**
   * With explicit exports, other files see top-level names only through the export table, so those names are added to
   * `localNames`.
   */
  #propagateToDefinitions(
    { facts, allDefinitions }: SourceFile,
    states: Uint8Array,
    changed: Set<number>,
    localNames: Set<string>,
  ): void {
    for (const definition of allDefinitions) {
      const { fact, index, parent } = definition;
      const inChangedBlock = parent?.kind === 'extension' && changed.has(parent.index);
      const state = Math.max(states[fact.value]!, states[fact.bases]!, states[fact.typeParameters]!);
      if (state < DirtyState.NamesFunction && !inChangedBlock) continue;
      if (this.parameterOnlyChanges && !isFunctionLocal(fact)) this.#requireFullRelink('escaped parameter change');
      changed.add(index);
      if (facts.exports && !parent && NAME_RESOLVED_KINDS.test(fact.kind)) localNames.add(fact.name);
      else this.#addDefinition(fact, inChangedBlock ? undefined : definition);
    }
  }

  #propagateToTables({ tables, exports }: FileFacts, states: Uint8Array, localNames: Set<string>): void {
    for (const table of exports ? [...tables, exports] : tables) {
      if (table.wildcards.some((term) => states[term]! >= DirtyState.NamesFunction))
        this.#requireFullRelink('wildcard');
      for (const [name, term] of table.names) {
        if (states[term]! < DirtyState.NamesFunction) continue;
        if (this.parameterOnlyChanges && states[term] === DirtyState.Changed)
          this.#requireFullRelink('escaped parameter change');
        if (exports && table === tables[0]) localNames.add(name);
        else this.#addName(name);
      }
    }
  }

  #mayResolveToChangedMember(file: SourceFile, term: Term): boolean {
    return listAlternatives(this.resolver.evaluate(file, term)).some((value) =>
      value.kind === 'named'
        ? value.definitions.some((definition) => this.#changedMembers.has(definition))
        : value.kind === 'nothing',
    );
  }

  /**
   * `modifiedDefinition` is passed if only the value changed, so that every name still resolves to the same definition.
   */
  #addDefinition(fact: DefinitionFact, modifiedDefinition?: Definition): void {
    const { name, kind, flags, value, bases } = fact;
    if (kind === 'extension' ? bases === UNKNOWN : isFunctionLocal(fact)) return;
    const isFeatureEnabled = (feature: 'functionalInterfaces' | 'readsGetters') =>
      this.languageContexts.some(({ features }) => features[feature]);
    const isResolvedByName = NAME_RESOLVED_KINDS.test(kind) || (kind === 'type' && value !== UNKNOWN);
    if (!isResolvedByName) this.#requireFullRelink('structural definition');
    if (flags & DefinitionFlag.Abstract && isFeatureEnabled('functionalInterfaces'))
      this.#requireFullRelink('functional interface');
    if (isFeatureEnabled('readsGetters') && name.startsWith('get'))
      this.#addName(name.charAt(3).toLowerCase() + name.slice(4));
    if (!modifiedDefinition?.parent?.isType || flags & DefinitionFlag.Extends) this.#addName(name);
    else if (!this.#changedMembers.has(modifiedDefinition)) {
      this.#changedMembers.add(modifiedDefinition);
      this.#recordChange(name);
    }
  }

  #addName(name: string): void {
    if (!this.#unrestrictedNames.has(name)) this.#recordChange(name);
    this.#unrestrictedNames.add(name);
  }

  #recordChange(name: string): void {
    if (this.#wellKnownNames.has(name)) this.#requireFullRelink('well-known name');
    this.changes.record(name);
  }

  #requireFullRelink(reason: FullRelinkReason): void {
    this.fullRelinkReason ??= reason;
  }
}

function propagateThroughEditedFiles(propagator: InvalidationPropagator, edits: InterfaceChangesByFile): void {
  for (const [file, { added, changed, rebound }] of edits) {
    const hasOwnChanges = added.length > 0 || changed.length > 0 || rebound.length > 0;
    if (!hasOwnChanges && propagator.changes.version === 0) continue;
    propagator.propagateThroughFile(
      file,
      [...added, ...changed],
      rebound.map(({ name }) => name),
    );
  }
}

/**
 * Repeats passes over the files until a pass records no change. This terminates because each name and each member is
 * recorded at most once. Returns undefined if a full relink is required, or is cheaper.
 */
function propagateInvalidation(
  propagator: InvalidationPropagator,
  files: SourceFile[],
  edits: InterfaceChangesByFile,
  languageContexts: LanguageContext[],
): Set<SourceFile> | undefined {
  const { changes } = propagator;
  const stale = new Set(edits.keys());
  const maxStaleCount = MAX_STALE_RATIO * files.length + edits.size;
  for (const [file, change] of edits) propagator.addEdit(file, change);
  // A heuristic match evaluates to no definition, but depends on the parameters of every definition of that name.
  const editedNames = new Set(propagator.parameterOnlyChanges ? [] : changes.listNames());
  const visitedVersions = files.map(() => 0);
  let passStartVersion: number;
  do {
    passStartVersion = changes.version;
    propagateThroughEditedFiles(propagator, edits);
    if (changes.version === 0) return propagator.fullRelinkReason ? undefined : stale;
    for (const file of files) {
      if (propagator.fullRelinkReason || stale.size > maxStaleCount) return undefined;
      const visitedVersion = visitedVersions[file.index]!;
      visitedVersions[file.index] = changes.version;
      if (edits.has(file) || !file.strings.some((name) => changes.hasChanged(name, visitedVersion))) continue;
      if (propagator.propagateThroughFile(file) || file.strings.some((name) => editedNames.has(name))) stale.add(file);
    }
  } while (changes.version > passStartVersion);
  if (propagator.fullRelinkReason) return undefined;
  // Every file can depend on the stubs without a name reference, so a dirty term in the stubs also forces a full
  // relink.
  return languageContexts.some(({ stubs }) => propagator.propagateThroughFile(stubs)) ? undefined : stale;
}

/**
 * Returns the changed functions if only their parameters changed, and their languages never select a callee by its
 * parameters.
 */
function findParameterOnlyChanges(
  edits: InterfaceChangesByFile,
  resolver: ReferenceResolver,
): Set<Definition> | undefined {
  const functions = new Set<Definition>();
  for (const [file, { isParameterOnly, changed }] of edits) {
    const { overloads, nominalArgumentTypes, checksArity } = resolver.getLanguageContext(file).features;
    if (!isParameterOnly || (changed.length > 0 && (overloads || nominalArgumentTypes || checksArity)))
      return undefined;
    for (const index of changed) functions.add(file.allDefinitions[index]!);
  }
  return functions.size > 0 ? functions : undefined;
}

/**
 * Returns the files to relink, including the edited files, or undefined if a full relink is required. The cheaper
 * parameter-only mode is tried first.
 */
export function findStaleFiles(
  resolver: ReferenceResolver,
  files: SourceFile[],
  edits: InterfaceChangesByFile,
  languageContexts: LanguageContext[],
): Set<SourceFile> | undefined {
  const functions = findParameterOnlyChanges(edits, resolver);
  const stale =
    functions &&
    propagateInvalidation(
      new InvalidationPropagator(resolver, languageContexts, functions),
      files,
      edits,
      languageContexts,
    );
  return (
    stale ??
    propagateInvalidation(new InvalidationPropagator(resolver, languageContexts), files, edits, languageContexts)
  );
}
