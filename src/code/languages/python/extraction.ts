/** Extraction state for one Python file. */

import { memoize } from '../../../util/collections.js';
import { getFileDocSummary } from '../../facts/doc-comments.js';
import { FactExtraction } from '../../facts/extraction.js';
import { DefinitionFlag } from '../../facts/facts.js';
import type { LexicalScope, ScopeVariable } from '../../facts/scopes.js';
import { NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node, ROOT } from '../../syntax/syntax-tree.js';
import { getDocstringSummary } from './docstrings.js';

/** The body of a module, class or function. Python has one scope per body, and no block scopes. */
export interface BodyFrame {
  kind: 'module' | 'class' | 'function';
  scope: LexicalScope;
  /** The function body, until a nested definition or lambda causes its names to be hoisted. `NONE` afterwards. */
  unhoistedBody: Node;
  /** The number of enclosing conditional blocks. */
  branchDepth: number;
  returnValues: Term[];
  yieldValues: Term[];
  /** The type of the return annotation. */
  declaredReturn?: Term;
  /** Maps each name declared `global` or `nonlocal` to its scope. */
  outerNames?: Map<string, LexicalScope>;
}

export interface ClassState {
  definition: number;
  self: Term;
  hasBases: boolean;
  isEnum: boolean;
  isTestClass: boolean;
  /** The parent scope of the methods, which cannot access the class scope. */
  enclosingScope: LexicalScope;
  /** The attributes assigned in the class body or by `self.name = …`. `name` is the token of the first assignment. */
  fields: Map<string, { variable: ScopeVariable; name: Node; definition?: number }>;
}

export function createFrame(kind: BodyFrame['kind'], scope: LexicalScope, unhoistedBody = NONE): BodyFrame {
  return { kind, scope, unhoistedBody, branchDepth: 0, returnValues: [], yieldValues: [] };
}

export function getVisibilityFlags(name: string): number {
  if (!name.startsWith('_')) return DefinitionFlag.Public;
  if (!name.startsWith('__')) return 0;
  return name.endsWith('__') ? DefinitionFlag.Public | DefinitionFlag.ExternallyInvoked : DefinitionFlag.Private;
}

export class PythonExtraction extends FactExtraction {
  frame = createFrame('module', this.scopes.current);
  enclosingClass: ClassState | undefined;
  /** Whether the current node is inside `if TYPE_CHECKING:`. */
  isTypeOnly = false;
  /** The index of the definition that each variable was last bound to. */
  readonly definitionByVariable = new Map<ScopeVariable, number>();
  /** Maps the definition index of a module variable or class field to the values assigned to it. */
  readonly valuesByDefinition = new Map<number, ScopeVariable>();
  readonly impliedImports = new Map<string, Term>();
  readonly typeVariables = new Set<string>();
  /** The names of attributes, such as `name` in `self.name`, that a condition has narrowed in this file. */
  readonly narrowedAttributes = new Set<string>();
  /** Returns an instance of the non-generic built-in type `name`. */
  readonly getBuiltinType = memoize((name: string) => this.terms.stubInstance(name));

  /** The unknown value of an unannotated parameter that defaults to `None`. */
  readonly optionalPlaceholder = this.terms.reserveTerm();

  override run(): void {
    super.run();
    const { tree } = this;
    this.docSummary =
      getDocstringSummary(tree, ROOT) ??
      getFileDocSummary(tree, (statement) => tree.kind(statement).includes('import'));
  }

  runInFrame<T>(frame: BodyFrame, walk: () => T): T {
    const outer = this.frame;
    this.frame = frame;
    const result = walk();
    this.frame = outer;
    return result;
  }

  /** Runs `walk` over conditionally executed code. */
  runInBranch<T>(walk: () => T): T {
    this.frame.branchDepth++;
    const result = this.scopes.runInBranch(walk);
    this.frame.branchDepth--;
    return result;
  }

  /** Returns the scope in which an assignment binds `name`. */
  getBindingScope(name: string): LexicalScope {
    return this.frame.outerNames?.get(name) ?? this.frame.scope;
  }

  /**
   * Binds `name` to `target`, a definition or an import. An unconditional binding replaces the previous binding if
   * `shouldReplace` is true.
   */
  bindName(name: string, target: Term, shouldReplace = true): ScopeVariable {
    const { scopes } = this;
    const scope = this.getBindingScope(name);
    const previous = scope.variables?.get(name);
    const isUnconditional = shouldReplace && this.frame.branchDepth === 0 && scope === this.frame.scope;
    if (previous && previous.assigned.length > 0 && isUnconditional) scopes.declare(name, UNKNOWN, scope);
    else if (previous && !previous.isLink && previous.assigned.length > 0) {
      scopes.assign(previous, target);
      return previous;
    }
    scopes.bind(name, target, scope);
    return scopes.getOrDeclare(name, scope);
  }

  bindDefinition(definition: number): void {
    const { name, kind } = this.definitions[definition]!;
    const previous =
      this.definitions[this.definitionByVariable.get(this.scopes.getOrDeclare(name, this.getBindingScope(name))) ?? -1];
    const continuesOverloads =
      kind !== 'class' && previous !== undefined && (previous.flags & DefinitionFlag.Abstract) !== 0;
    this.definitionByVariable.set(
      this.bindName(name, this.terms.definition(definition), !continuesOverloads),
      definition,
    );
  }

  /** Returns the union of `values`. An optional parameter is assumed to have the type of its fallback value. */
  mergeValues(values: Term[]): Term {
    const union = this.terms.union(values.filter((value) => value !== this.optionalPlaceholder));
    return union === NOTHING && values.includes(this.optionalPlaceholder) ? UNKNOWN : union;
  }

  unwrapParentheses(node: Node): Node {
    let expression = node;
    while (this.tree.kind(expression) === 'parenthesized_expression') expression = this.tree.first(expression);
    return expression;
  }

  /** Returns the last identifier of `node`: `c` for both `c` and `a.b.c`. Returns `NONE` for any other expression. */
  getLastSegment(node: Node): Node {
    const kind = this.tree.kind(node);
    return kind === 'identifier' ? node : kind === 'attribute' ? this.tree.field(node, 'attribute') : NONE;
  }

  /** Returns the content of a string literal without interpolation, or else undefined. */
  getLiteralText(node: Node): string | undefined {
    const { tree } = this;
    if (tree.kind(node) !== 'string' || tree.childOfKind(node, 'interpolation') !== NONE) return undefined;
    return tree.text(tree.childOfKind(node, 'string_content'));
  }

  /** Returns the value node of the keyword argument `name` of `call`, or `NONE`. */
  findKeywordArgument(call: Node, name: string): Node {
    const { tree } = this;
    const match = tree
      .children(tree.field(call, 'arguments'))
      .find((argument) => tree.kind(argument) === 'keyword_argument' && tree.text(tree.first(argument)) === name);
    return tree.field(match ?? NONE, 'value');
  }

  isAsync(node: Node): boolean {
    return this.tree.source.startsWith('async', this.tree.start(node));
  }
}
