/** Heuristic matching by name: lists the possible targets of a call whose receiver type is unknown. */

import { getOrAdd } from '../../util/collections.js';
import { getDirectory } from '../../util/paths.js';
import { DefinitionFlag } from '../facts/facts.js';
import { getListLength, NOTHING, TERM_WIDTH, type Term, TermOp } from '../facts/terms.js';
import type { ResolutionRule } from '../graph/links.js';
import type { Definition, SourceFile } from '../graph/source-file.js';
import { getLanguageFamily } from '../languages/language.js';
import { CallSite } from './calls.js';
import type { ResolverContext } from './context.js';
import { dereferenceValue } from './dereference.js';
import { appliesToExternalTypes } from './extensions.js';
import { FunctionSignature } from './signatures.js';
import { areSiblings, NO_BINDINGS } from './values.js';

/** The maximum number of name matches that are returned without filtering by proximity. */
const MAX_UNFILTERED_CANDIDATES = 6;
const MAX_CANDIDATES = 12;
/**
 * For a name with more definitions than this limit, only the referring file, its imports and its certain link targets
 * are searched.
 */
const MAX_SAME_NAME_DEFINITIONS = 500;

interface HeuristicMatch {
  rule: ResolutionRule;
  targets: Definition[];
}

export function isMemberDefinition({ parent }: Definition): boolean {
  return parent !== undefined && parent.kind !== 'namespace';
}

/** False only where the language checks arity and `call` has the wrong number of arguments for `definition`. */
export function acceptsArguments(context: ResolverContext, definition: Definition, call: CallSite): boolean {
  const { file, fact } = definition;
  if (!call.languageContext.features.checksArity || file.facts.terms[fact.value * TERM_WIDTH] !== TermOp.Function)
    return true;
  return new FunctionSignature(
    context,
    { kind: 'function', file, term: fact.value, bindings: NO_BINDINGS },
    definition,
  ).acceptsArgumentCount(call.count + Number(definition.hasFlag(DefinitionFlag.Extends)));
}

export class CandidateFinder {
  readonly #matchesByName = new Map<string, HeuristicMatch | undefined>();
  readonly #matchesByCallee = new Map<number, HeuristicMatch | null>();
  #neighbours: Set<SourceFile> | undefined;

  constructor(
    private readonly context: ResolverContext,
    private readonly file: SourceFile,
    /** Returns the files that `file` imports or has certain links to. */
    private readonly findNeighbours: () => Set<SourceFile>,
  ) {}

  private get neighbours(): Set<SourceFile> {
    this.#neighbours ??= this.findNeighbours();
    return this.#neighbours;
  }

  matchCall(term: Term): HeuristicMatch | undefined {
    const { terms } = this.file.facts;
    // In languages with headers, argument-dependent lookup makes the callee depend on the whole call term.
    const key = this.context.getLanguageContext(this.file).modules.headers
      ? term
      : terms[term * TERM_WIDTH + 1]! + getListLength(terms, terms[term * TERM_WIDTH + 2]!) * terms.length;
    const cached = this.#matchesByCallee.get(key);
    if (cached !== undefined) return cached ?? undefined;
    const match = this.#matchCallee(new CallSite(this.context, this.file, term));
    this.#matchesByCallee.set(key, match ?? null);
    return match;
  }

  #matchCallee(call: CallSite): HeuristicMatch | undefined {
    const { callee } = call;
    const isUncertain = callee.kind === 'external' && callee.isUncertain;
    const isExternal = callee.kind === 'external' && !isUncertain;
    if (callee.kind !== 'unknown' && callee.kind !== 'nothing' && callee.kind !== 'external') return undefined;
    if (isExternal && !call.languageContext.features.extendsExternalTypes) return undefined;
    const { terms, strings } = this.file.facts;
    const calleeRow = call.calleeTerm * TERM_WIDTH;
    const row = terms[calleeRow] === TermOp.Within ? terms[calleeRow + 2]! * TERM_WIDTH : calleeRow;
    const isMember = terms[row] === TermOp.Member;
    if (!isMember && (terms[row] !== TermOp.Global || callee.kind === 'external')) return undefined;
    // With nominal types, an undeclared member of a known class is inherited from an external base class.
    if (
      isUncertain &&
      call.languageContext.features.nominalArgumentTypes &&
      /^(instance|super)$/.test(dereferenceValue(this.context, this.context.evaluate(this.file, terms[row + 1]!)).kind)
    )
      return undefined;
    const name = strings[terms[row + (isMember ? 2 : 1)]!]!;
    if (this.context.names.findByName(name).length === 0) return undefined;
    const isStubName = call.languageContext.stubs.findDefinitionsByName(name).length > 0;
    if (callee.kind === 'external' && isStubName) return undefined;
    if (isExternal)
      return getOrAdd(this.#matchesByName, `${name} ${call.count}`, () => this.#matchTraitMethods(name, call));
    // A member with no known receiver, as in a block that a test framework runs, must come from a mixin.
    const isMixedIn = isMember && terms[row + 1] === NOTHING;
    return getOrAdd(this.#matchesByName, `${name} ${call.count} ${isMember} ${isUncertain} ${isMixedIn}`, () =>
      this.#matchByName(name, call, isMember, isUncertain || isStubName, isMixedIn),
    );
  }

  #matchTraitMethods(name: string, call: CallSite): HeuristicMatch | undefined {
    const candidates = this.context.names
      .findByName(name)
      .filter((method) => appliesToExternalTypes(this.context, method) && this.#isAccessible(method, call));
    // If there are many implementations, only the trait's declaration is listed.
    const targets =
      candidates.length > MAX_UNFILTERED_CANDIDATES
        ? candidates.filter(({ parent }) => parent!.kind === 'trait')
        : candidates;
    if (targets.length === 0 || targets.length > MAX_UNFILTERED_CANDIDATES) return undefined;
    return { rule: targets === candidates ? 'name' : 'nearest by name', targets };
  }

  #matchByName(
    name: string,
    call: CallSite,
    isMember: boolean,
    requiresNeighbour: boolean,
    isMixedIn: boolean,
  ): HeuristicMatch | undefined {
    const sameNameDefinitions = this.context.names.findByName(name);
    const pool =
      sameNameDefinitions.length > MAX_SAME_NAME_DEFINITIONS
        ? [this.file, ...this.neighbours].flatMap((file) => file.findDefinitionsByName(name))
        : sameNameDefinitions;
    const accessible = [...new Set(pool)].filter(
      (definition) =>
        this.#isAccessible(definition, call) &&
        !(isMixedIn && definition.parent?.kind === 'class' && !definition.isTestCode),
    );
    const matching = accessible.filter(
      (definition) => isMemberDefinition(definition) === isMember || definition.hasFlag(DefinitionFlag.Extends),
    );
    const candidates = (matching.length > 0 ? matching : accessible).filter((definition, index, list) => {
      return call.languageContext.features.overloads || !list[index + 1] || !areSiblings(definition, list[index + 1]!);
    });
    const inNeighbours = candidates.filter(({ file }) => file === this.file || this.neighbours.has(file));
    const targets =
      requiresNeighbour || (candidates.length > MAX_UNFILTERED_CANDIDATES && inNeighbours.length > 0)
        ? inNeighbours
        : candidates;
    if (targets.length === 0) return undefined;
    const listed = targets.length > MAX_CANDIDATES ? this.#selectClosest(targets) : targets;
    return {
      rule: listed.length < candidates.length || pool !== sameNameDefinitions ? 'nearest by name' : 'name',
      targets: listed,
    };
  }

  #isAccessible(definition: Definition, call: CallSite): boolean {
    const { file } = definition;
    if (
      !(definition.isCallable || definition.kind === 'class') ||
      !definition.isListed ||
      getLanguageFamily(file.language) !== call.languageContext.family
    )
      return false;
    if (file !== this.file) {
      if (
        definition.hasFlag(DefinitionFlag.Private | DefinitionFlag.Test) ||
        (definition.hasFlag(DefinitionFlag.Local) && definition.kind !== 'method')
      )
        return false;
      // A definition in test code is a candidate only for other test code, and only if its file is a support file or is
      // in `neighbours`.
      if (file.isTestCode && !(this.file.isTestCode && (file.role === 'support' || this.neighbours.has(file))))
        return false;
    }
    return acceptsArguments(this.context, definition, call);
  }

  /**
   * Selects the highest-ranked `definitions`: abstract declarations first, then by the length of the path prefix shared
   * with the referring file.
   */
  #selectClosest(definitions: Definition[]): Definition[] {
    const directorySegments = getDirectory(this.file.path).split('/');
    const computeScore = ({ file, fact }: Definition) => {
      const commonSegmentCount = file.path
        .split('/')
        .findIndex((segment, index) => segment !== directorySegments[index]);
      return (fact.flags & DefinitionFlag.Abstract ? 100 : 0) + commonSegmentCount;
    };
    return definitions
      .map((definition) => ({ definition, score: computeScore(definition) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, MAX_CANDIDATES)
      .map(({ definition }) => definition);
  }
}
