/** Extraction state and constant resolution for one Ruby file. */

import { getOrAdd } from '../../../util/collections.js';
import type { ReferenceKind } from '../../facts/facts.js';
import type { LexicalScope, ScopeVariable } from '../../facts/scopes.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { DynamicExtraction } from '../shared/dynamic-extraction.js';

/** The class or module of the enclosing `class` or `module` statement, or the top level of the file. */
interface OpenClass {
  definition: number;
  /** The dotted qualified names of this class and of its lexical ancestors, innermost first, as in `Module.nesting`. */
  nesting: string[];
  classTerm: Term;
  instance: Term;
  /** The base types, in method resolution order. */
  bases: Term[];
  /** The values assigned to each instance variable. */
  variables: Map<string, { node: Node; values: Term[] }>;
}

/** The state that determines the meaning of `self` and `def` at the current node. */
interface LexicalContext {
  self: Term;
  /** Whether `def` defines a class method. */
  isStatic: boolean;
  isPublic: boolean;
  /** Whether the current node is directly in a class body, where macros such as `attr_reader` apply. */
  isBody: boolean;
  /** The name of the enclosing method, which `super` calls. */
  method?: string;
  /** The scope of the example group, in which `let` and `def` declare names. */
  group?: LexicalScope;
}

export class RubyExtraction extends DynamicExtraction {
  currentClass: OpenClass = {
    definition: -1,
    nesting: [],
    classTerm: UNKNOWN,
    instance: UNKNOWN,
    bases: [],
    variables: new Map(),
  };
  lexicalContext: LexicalContext = { self: UNKNOWN, isStatic: false, isPublic: true, isBody: false };
  /** The names of the file's top-level methods. */
  readonly functions = new Set<string>();
  /** The reserved term of each instance variable that is read outside any class. */
  readonly topLevelVariables = new Map<string, Term>();

  runInContext<T>(overrides: Partial<LexicalContext>, walk: () => T): T {
    const outer = this.lexicalContext;
    this.lexicalContext = { ...outer, ...overrides };
    const result = walk();
    this.lexicalContext = outer;
    return result;
  }

  /**
   * Resolves `constantPath`, such as `A::B`, from the current scope. `searchesBases` is false while the superclass
   * itself is being resolved.
   */
  resolveConstant(constantPath: string, searchesBases = true): Term {
    const { terms, currentClass } = this;
    const [first, ...rest] = constantPath.replace(/^::/, '').split('::') as [string, ...string[]];
    const typeParameter = this.scopes.findLocal(first);
    if (typeParameter) return typeParameter.declaredType;
    const isAbsolute = constantPath.startsWith('::');
    const stub = terms.stubName([first, ...rest].join('_'));
    const inherited =
      searchesBases && !isAbsolute && currentClass.bases.length > 0
        ? terms.member(currentClass.classTerm, first)
        : UNKNOWN;
    const included = terms.prefer(inherited, terms.global(first, -1));
    const start = this.lookupInNamespaces([...(isAbsolute ? [] : currentClass.nesting), ''], first, included);
    return terms.prefer(
      rest.reduce((outer, name) => terms.member(outer, name), start),
      stub,
    );
  }

  /** Returns the text of the constant path `node`, such as `A::B`, or undefined for any other node. */
  getConstantPath(node: Node): string | undefined {
    const kind = this.tree.kind(node);
    const text = kind === 'constant' || kind === 'scope_resolution' ? this.tree.text(node) : '';
    return /^(::)?\p{Lu}[\p{L}\w]*(::\p{Lu}[\p{L}\w]*)*$/u.test(text) ? text : undefined;
  }

  readConstant(node: Node, kind: ReferenceKind): Term {
    const constantPath = this.getConstantPath(node);
    if (constantPath === undefined) return this.visit(node);
    return this.addReference(
      kind,
      this.resolveConstant(constantPath, kind !== 'inherit'),
      this.tree.field(node, 'name') || node,
    );
  }

  /**
   * Finds the local variable `name`. A method cannot access locals outside its `def`, but can access the names that an
   * example group declares.
   */
  findVisibleLocal(name: string): ScopeVariable | undefined {
    const variable = this.scopes.findLocal(name);
    const isHidden = variable?.functionDepth === 0 && this.scopes.isInFunction && variable.declaredType === UNKNOWN;
    return isHidden || variable?.isLink ? undefined : variable;
  }

  get isInTests(): boolean {
    return this.lexicalContext.group !== undefined || /Test|Spec/.test(this.currentClass.nesting[0] ?? '');
  }

  resolveInstanceVariable(name: string): Term {
    const { terms, currentClass } = this;
    const groupVariable = this.scopes.findLocal(name);
    if (groupVariable) return this.scopes.getAnyValue(groupVariable);
    return currentClass.definition < 0
      ? getOrAdd(this.topLevelVariables, name, () => terms.reserveTerm())
      : terms.member(currentClass.instance, name);
  }

  assignVariable(name: string, node: Node, value: Term): void {
    // Each example group has its own instance variables.
    if (this.lexicalContext.group) this.scopes.getOrDeclare(name, this.lexicalContext.group).assigned.push(value);
    getOrAdd(this.currentClass.variables, name, () => ({ node, values: [] })).values.push(value);
  }

  /** Returns the text of a symbol, or of a string without interpolation. */
  getLiteralText(node: Node): string | undefined {
    const { tree } = this;
    const kind = tree.kind(node);
    if (kind === 'simple_symbol' || kind === 'hash_key_symbol') return tree.text(node).replace(/^:/, '');
    const isPlain = /^(string|delimited_symbol)$/.test(kind) && tree.childOfKind(node, 'interpolation') === NONE;
    return isPlain
      ? tree
          .children(node)
          .map((part) => tree.text(part))
          .join('')
      : undefined;
  }

  listArguments(call: Node): Node[] {
    return this.tree.children(this.tree.field(call, 'arguments'));
  }

  /** Returns the value node of the keyword argument `key`. */
  findKeywordArgument(call: Node, key: string): Node {
    const { tree } = this;
    const pair = this.listArguments(call).find(
      (candidate) => tree.kind(candidate) === 'pair' && this.getLiteralText(tree.first(candidate)) === key,
    );
    return tree.field(pair ?? NONE, 'value');
  }
}
