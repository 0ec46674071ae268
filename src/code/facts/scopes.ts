/** Lexical scopes during extraction, and the reaching assignments of each variable read. */
import type { NameTable } from './facts.js';
import type { TermTable } from './term-table.js';
import { NOTHING, type Term, UNKNOWN } from './terms.js';

const MAX_REACHING_ASSIGNMENTS = 32;

export interface ScopeVariable {
  /** The declared type, which assignments do not change. */
  declaredType: Term;
  /** Whether the name is bound to a definition or an import, so that reading it is a reference. */
  isLink: boolean;
  /** Every value assigned to the variable. */
  assigned: Term[];
  /** The assigned values that can reach the current node. `branches` stores the branch number of each. */
  reaching: Term[];
  branches: number[];
  /** The union of `assigned`. It is reserved on first use, and filled by `finish`. */
  anyValue: Term;
  functionDepth: number;
}

export interface LexicalScope {
  variables: Map<string, ScopeVariable> | undefined;
  outer: LexicalScope | undefined;
  /** The name table. Set only on the top-level scope of a file or an inline module. */
  table: NameTable | undefined;
  isFunction: boolean;
}

/** Returns a copy of the scope, with `outer` as the parent of the copy. */
export function reparentScope(outer: LexicalScope, { variables, table, isFunction }: LexicalScope): LexicalScope {
  return { variables, outer, table, isFunction };
}

export class ScopeStack {
  readonly tables: NameTable[] = [];
  current: LexicalScope;
  readonly #terms: TermTable;
  readonly #unfilled: ScopeVariable[] = [];
  readonly #moduleScopes: LexicalScope[] = [];
  readonly #narrowings: { variable: ScopeVariable; type: Term; assignments: number }[] = [];
  /** Whether the traversal has exited each branch, indexed by branch number. */
  readonly #isClosed = [false];
  #functionDepth = 0;
  #branch = 0;

  constructor(terms: TermTable) {
    this.#terms = terms;
    this.current = this.#createModuleScope(-1, undefined);
  }

  get isTopLevel(): boolean {
    return this.current.table !== undefined;
  }

  get isInFunction(): boolean {
    return this.#functionDepth > 0;
  }

  /** The scope of the innermost function, or of the module. */
  get functionScope(): LexicalScope {
    let scope = this.current;
    while (!scope.isFunction && !scope.table) scope = scope.outer!;
    return scope;
  }

  get moduleScope(): LexicalScope {
    let scope = this.current;
    while (!scope.table) scope = scope.outer!;
    return scope;
  }

  runInBlock<T>(walk: () => T): T {
    return this.#runInScope({ variables: undefined, outer: this.current, table: undefined, isFunction: false }, walk);
  }

  runInFunction<T>(walk: () => T): T {
    this.#functionDepth++;
    const scope = { variables: undefined, outer: this.current, table: undefined, isFunction: true };
    const result = this.#runInScope(scope, () => this.runInBranch(walk));
    this.#functionDepth--;
    return result;
  }

  /** Runs `walk` in an inline module that has its own imports, like Rust's `mod name { … }`. */
  runInModule<T>(definition: number, walk: () => T): T {
    return this.#runInScope(this.#createModuleScope(definition, this.current), walk);
  }

  /**
   * Runs `walk` over conditional code, whose assignments are added to the earlier assignments instead of replacing
   * them.
   */
  runInBranch<T>(walk: () => T): T {
    const outer = this.#branch;
    const narrowings = this.#narrowings.length;
    this.#branch = this.#isClosed.push(false) - 1;
    const result = walk();
    this.#narrowings.length = narrowings;
    this.#isClosed[this.#branch] = true;
    this.#branch = outer;
    return result;
  }

  /** Declares the variable `name` in `scope`, shadowing any other variable of that name. */
  declare(name: string, declaredType: Term = UNKNOWN, scope = this.current): ScopeVariable {
    const variable = this.createVariable(declaredType);
    scope.variables ??= new Map();
    scope.variables.set(name, variable);
    return variable;
  }

  /**
   * Returns the variable `name` of `scope`, declaring it if it is missing. Hoisting calls this before the declaration
   * is visited.
   */
  getOrDeclare(name: string, scope = this.current): ScopeVariable {
    return scope.variables?.get(name) ?? this.declare(name, UNKNOWN, scope);
  }

  /** Creates a variable outside any scope, to collect the values assigned to a field or a top-level definition. */
  createVariable(declaredType: Term = UNKNOWN): ScopeVariable {
    return {
      declaredType,
      isLink: false,
      assigned: [],
      reaching: [],
      branches: [],
      anyValue: UNKNOWN,
      functionDepth: this.#functionDepth,
    };
  }

  /** Binds `name` to a definition or an import. Overloads bind one name several times. */
  bind(name: string, target: Term, scope = this.current): void {
    const variable = this.getOrDeclare(name, scope);
    variable.isLink = true;
    variable.assigned.push(target);
  }

  /** Finds the local variable `name`. Module-level names are not searched, because the resolver looks them up. */
  findLocal(name: string): ScopeVariable | undefined {
    for (let scope = this.current; !scope.table; scope = scope.outer!) {
      const variable = scope.variables?.get(name);
      if (variable) return variable;
    }
    return undefined;
  }

  assign(variable: ScopeVariable, value: Term): void {
    // Most variables are assigned once, and V8 grows an empty array to 17 elements on the first push.
    if (variable.assigned.length === 0) variable.assigned = [value];
    else variable.assigned.push(value);
    if (variable.functionDepth !== this.#functionDepth) return;
    if (variable.branches.length === 0 || (variable.branches[0]! >= this.#branch && variable.branches.length === 1)) {
      variable.branches = [this.#branch];
      variable.reaching = [value];
      return;
    }
    // Branches are numbered in opening order, so branches with higher numbers are nested in the current branch, and
    // this assignment overwrites their assignments.
    while (variable.branches.length > 0 && variable.branches.at(-1)! >= this.#branch) {
      variable.branches.pop();
      variable.reaching.pop();
    }
    variable.branches.push(this.#branch);
    variable.reaching.push(value);
  }

  /** Narrows the local `name` to `type` until the current branch ends or the variable is reassigned. */
  narrow(name: string, type: Term): void {
    const variable = this.findLocal(name);
    if (variable && !variable.isLink && type !== UNKNOWN)
      this.#narrowings.push({ variable, type, assignments: variable.assigned.length });
  }

  /** Returns the value of `variable` at the current point of the traversal. */
  getValue(variable: ScopeVariable): Term {
    const narrowed = this.#narrowings.length > 0 ? this.#findNarrowing(variable) : undefined;
    if (narrowed?.assignments === variable.assigned.length) return narrowed.type;
    if (variable.declaredType !== UNKNOWN) return variable.declaredType;
    const isSameFunction = variable.functionDepth === this.#functionDepth && !variable.isLink;
    const value = isSameFunction ? this.#getReachingValue(variable) : NOTHING;
    return value === NOTHING ? this.getAnyValue(variable) : value;
  }

  #findNarrowing(variable: ScopeVariable) {
    return this.#narrowings.findLast((narrowing) => narrowing.variable === variable);
  }

  /**
   * Returns the value of the variable's reaching assignments. An assignment in an open branch dominates the current
   * node, so earlier assignments are excluded.
   */
  #getReachingValue({ reaching, branches }: ScopeVariable): Term {
    let first = reaching.length - 1;
    while (first > 0 && this.#isClosed[branches[first]!]) {
      if (reaching.length - --first > MAX_REACHING_ASSIGNMENTS) return UNKNOWN;
    }
    return this.#terms.union(first > 0 ? reaching.slice(first) : reaching);
  }

  /** Returns the union of all values assigned to `variable`, including assignments not yet visited. */
  getAnyValue(variable: ScopeVariable): Term {
    if (variable.anyValue === UNKNOWN) {
      variable.anyValue = this.#terms.reserveTerm();
      this.#unfilled.push(variable);
    }
    return variable.anyValue;
  }

  finish(): void {
    const getFinalValue = ({ declaredType, assigned }: ScopeVariable) => declaredType || this.#terms.union(assigned);
    for (const variable of this.#unfilled) this.#terms.fillReserved(variable.anyValue, getFinalValue(variable));
    for (const { variables = [], table } of this.#moduleScopes) {
      for (const [name, variable] of variables) table!.names.set(name, getFinalValue(variable));
    }
  }

  #createModuleScope(owner: number, outer: LexicalScope | undefined): LexicalScope {
    const scope = { variables: undefined, outer, table: { owner, names: new Map(), wildcards: [] }, isFunction: false };
    this.tables.push(scope.table);
    this.#moduleScopes.push(scope);
    return scope;
  }

  #runInScope<T>(scope: LexicalScope, walk: () => T): T {
    const outer = this.current;
    this.current = scope;
    const result = walk();
    this.current = outer;
    return result;
  }
}
