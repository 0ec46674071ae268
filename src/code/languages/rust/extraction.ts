/** Extraction state for one Rust file. */

import { getOrAdd } from '../../../util/collections.js';
import { getFileDocSummary } from '../../facts/doc-comments.js';
import { FactExtraction } from '../../facts/extraction.js';
import { DefinitionFlag } from '../../facts/facts.js';
import type { ScopeVariable } from '../../facts/scopes.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node, ROOT } from '../../syntax/syntax-tree.js';
import { getInnerDocSummary } from './attributes.js';
import { CfgMacros } from './cfg-macros.js';

/**
 * The precedence among items of the same name: the item with the highest rank is selected. An `Inactive` item is
 * disabled on Linux with all features enabled.
 */
export enum BindingRank {
  Inactive = 0,
  Imported = 1,
  Defined = 2,
}

export function isCapitalized(name: string): boolean {
  return name[0] !== name[0]?.toLowerCase();
}

/**
 * Returns the name table key of `name` as a path prefix. A lowercase prefix has a separate key, because a module, a
 * function and a macro may share a name.
 */
export function toPrefixKey(name: string): string {
  return isCapitalized(name) ? name : `${name}::`;
}

export function toMacroKey(name: string): string {
  return `${name}!`;
}

export class RustExtraction extends FactExtraction {
  readonly cfgMacros = new CfgMacros(this.tree, this.file.text);
  /** The type of `Self`. */
  self: Term = UNKNOWN;
  /** The enclosing `impl` block, trait or type declaration. */
  enclosingItem: Node = NONE;
  expectedReturn: Term = UNKNOWN;
  /** The definition indexes of the enclosing inline modules. */
  readonly inlineModules: number[] = [];
  /** The trait bounds of each type parameter. A method's `where` clause adds to the bounds of its `impl` block. */
  readonly bounds = new Map<Term, { reserved: Term; traits: Term[] }>();
  /**
   * Variables that start uninitialized, as `None` or as an empty collection, whose type is inferred from a later
   * statement.
   */
  readonly pendingVariables = new Set<ScopeVariable>();
  /** Maps an enum name to the definition indexes of its variants. */
  readonly variants = new Map<string, number[]>();
  /** The private types, each encoded as its parent definition index and its name, separated by a space. */
  readonly privateTypes = new Set<string>();
  /**
   * Maps a macro name to its rules that generate functions. `templates` maps an argument position to its `fn $name`
   * token.
   */
  readonly generatorRules = new Map<string, { commaCount: number; templates: Map<number, Node> }[]>();
  /** Callbacks that run after the traversal, when every name is bound. */
  readonly deferredActions: (() => void)[] = [];
  readonly #impliedImports = new Map<string, Term>();
  readonly #ranks = new Map<ScopeVariable, number>();

  override run(): void {
    const { tree, terms } = this;
    this.docSummary =
      getInnerDocSummary(tree, ROOT) ||
      getFileDocSummary(tree, (first) => /^(use_|extern_|inner_)/.test(tree.kind(first)));
    super.run();
    for (const action of this.deferredActions) action();
    for (const { reserved, traits } of this.bounds.values())
      terms.fillReserved(reserved, traits.length > 0 ? terms.intersection(traits) : terms.stubInstance('__Any'));
  }

  get isInTest(): boolean {
    return ((this.definitions[this.owner]?.flags ?? 0) & DefinitionFlag.Test) !== 0;
  }

  /** Strips the `r#` prefix of a raw identifier. */
  getIdentifierText(node: Node): string {
    const text = this.tree.text(node);
    return text[1] === '#' ? text.slice(2) : text;
  }

  /**
   * Whether the receiver `name` is a variable that a macro bound: it is lowercase and not in scope. The type of such a
   * variable is unknown.
   */
  isBoundByMacro(name: string): boolean {
    return !isCapitalized(name) && !this.scopes.findLocal(name);
  }

  /** Returns the position of `child` in `list`. Counts commas, because `_` has no named node. */
  getListPosition(list: Node, child: Node): number {
    return this.tree.tokens(list, child).split(',').length - 1;
  }

  /** Returns an import that affects only name resolution, and is not a dependency. */
  getImpliedImport(specifier: string, member?: string): Term {
    return getOrAdd(this.#impliedImports, specifier + (member ?? ''), () =>
      this.addImport(specifier, ROOT, 'implied', member),
    );
  }

  bindItem(key: string, target: Term, rank: number): void {
    const variable = this.scopes.getOrDeclare(key);
    const bestRank = this.#ranks.get(variable) ?? -1;
    if (rank < bestRank) return;
    variable.isLink = true;
    this.#ranks.set(variable, rank);
    // Two imports may share a name in different Rust namespaces, and only one of them resolves for `key`.
    const [previous] = variable.assigned;
    variable.assigned = [rank === bestRank ? this.terms.prefer(previous!, target) : target];
  }

  declareLocal(name: string, type: Term): ScopeVariable {
    const variable = this.scopes.declare(name, type);
    if (type === UNKNOWN) this.scopes.assign(variable, UNKNOWN);
    return variable;
  }

  /** Runs `walk` in the scope of the `impl` block, trait or type `block`, and restores `self` afterwards. */
  runInItemScope(block: Node, walk: () => void): void {
    const outer = [this.enclosingItem, this.self] as const;
    this.enclosingItem = block;
    this.scopes.runInBlock(walk);
    [this.enclosingItem, this.self] = outer;
  }
}
