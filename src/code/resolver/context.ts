/** The interface through which the resolver's modules call each other, which avoids import cycles with `Resolver`. */

import type { NameTable } from '../facts/facts.js';
import type { Term } from '../facts/terms.js';
import type { NameIndex } from '../graph/name-index.js';
import type { Definition, SourceFile } from '../graph/source-file.js';
import type { ImportResolution, LanguageFeatures, ModuleResolver, WellKnownNames } from '../languages/language.js';
import type { NamespaceIndex } from './namespaces.js';
import type { AbstractValue } from './values.js';

export interface LanguageContext {
  family: string;
  features: LanguageFeatures;
  wellKnownNames: WellKnownNames;
  modules: ModuleResolver;
  stubs: SourceFile;
}

/** A member lookup: the name, how it is used, and the language of the referring code. */
export interface MemberQuery {
  name: string;
  isCalled: boolean;
  /** The type argument count, or -1 to match any count. Set only if `name` must resolve to a type. */
  typeArity?: number;
  languageContext: LanguageContext;
  /** The file that contains the reference. Undefined for an implicit lookup. */
  from?: SourceFile;
  /** The tables that a wildcard search has visited. Inline modules can import each other cyclically. */
  visitedTables?: Set<NameTable>;
}

/** A computation that is memoized per definition. Created by `memoizeQuery`. */
export interface MemoizedQuery<T> {
  id: number;
  compute(context: ResolverContext, definition: Definition): T;
  getCycleFallback(definition: Definition): T;
}

export interface ResolverContext {
  /**
   * The number of times that evaluation read a provisional value or reached the depth limit. A result may be cached
   * permanently only if this count did not change while the result was computed.
   */
  readonly cycleCount: number;
  readonly names: NameIndex;
  readonly namespaces: NamespaceIndex;
  findFile(path: string): SourceFile | undefined;
  getLanguageContext(file: SourceFile): LanguageContext;
  resolveImport(file: SourceFile, index: number): ImportResolution | undefined;
  evaluate(file: SourceFile, term: Term): AbstractValue;
  /** Evaluates and dereferences each term of `list`. */
  evaluateList(file: SourceFile, list: Term): AbstractValue[];
  /**
   * Returns the member of `receiver` that matches `query`, or undefined if `receiver` is known to have no such member.
   */
  findMember(receiver: AbstractValue, query: MemberQuery): AbstractValue | undefined;
  getMemoized<T>(query: MemoizedQuery<T>, definition: Definition): T;
}
