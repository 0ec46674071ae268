/** Extraction state and name resolution for one PHP file. */
import type { ReferenceKind } from '../../facts/facts.js';
import type { LexicalScope } from '../../facts/scopes.js';
import { EXTERNAL, type Term, UNKNOWN } from '../../facts/terms.js';
import type { Node } from '../../syntax/syntax-tree.js';
import { DynamicExtraction } from '../shared/dynamic-extraction.js';

interface ClassState {
  classTerm: Term;
  /** An instance of exactly this class, which is the type `self`. */
  instance: Term;
  parent: Term;
  /** The values assigned to each property. */
  assigned: Map<string, Term[]>;
  /** The reserved term of each property that has no declared type. */
  untyped: Map<string, Term>;
}

const NO_CLASS: ClassState = {
  classTerm: UNKNOWN,
  instance: UNKNOWN,
  parent: UNKNOWN,
  assigned: new Map(),
  untyped: new Map(),
};

export class PhpExtraction extends DynamicExtraction {
  /** The qualified name of the enclosing namespace, with dots as separators. */
  currentNamespace = '';
  /**
   * Qualified names by import alias. The keys of functions and constants are prefixed with `function ` and `const `.
   */
  readonly aliases = new Map<string, string>();
  class = NO_CLASS;
  /** The scope of local variables. PHP variables have function scope, regardless of the block that assigns them. */
  locals: LexicalScope = this.scopes.current;
  /** The most recent `@var` comment. It applies until the end of the following statement. */
  varAnnotation: { name: string; type: Term; end: number } | undefined;

  /** The term for `$this`, and for the type `static`. */
  get self(): Term {
    return this.terms.self(this.class.instance);
  }

  toQualifiedName(rawName: string): string {
    const [first, ...rest] = rawName.split('\\') as [string, ...string[]];
    const start =
      first === ''
        ? []
        : first === 'namespace'
          ? [this.currentNamespace]
          : [this.aliases.get(first.toLowerCase()) ?? `${this.currentNamespace}.${first}`];
    return [...start, ...rest].join('.').replace(/^\./, '');
  }

  #resolveQualifiedName(qualifiedName: string, fallback: Term): Term {
    const dot = qualifiedName.lastIndexOf('.');
    return this.lookupInNamespaces([qualifiedName.slice(0, Math.max(dot, 0))], qualifiedName.slice(dot + 1), fallback);
  }

  resolveClassName(rawName: string): Term {
    if (rawName === 'self' || rawName === 'static') return this.class.classTerm;
    if (rawName === 'parent') return this.terms.classOf(this.class.parent);
    const qualifiedName = this.toQualifiedName(rawName);
    return this.#resolveQualifiedName(qualifiedName, this.terms.stubName(qualifiedName.replaceAll('.', '_')));
  }

  /** Resolves a function or constant name, which unlike a class name falls back to the global namespace. */
  resolveValueName(rawName: string, kind: 'function' | 'const'): Term {
    const imported = this.aliases.get(`${kind} ${rawName.toLowerCase()}`);
    const name = (imported ?? rawName).replace(/.*[\\.]/, '');
    const stub = this.terms.stubName(name);
    if (imported === undefined && !rawName.includes('\\'))
      return this.lookupInNamespaces([...new Set([this.currentNamespace, ''])], name, stub);
    const qualifiedName = imported ?? this.toQualifiedName(rawName);
    return this.#resolveQualifiedName(qualifiedName, qualifiedName === name ? stub : EXTERNAL);
  }

  /** Returns the last token of a qualified name, which is the position of its reference. */
  getLastSegment(node: Node): Node {
    return /^(qualified|relative)_name$/.test(this.tree.kind(node)) ? this.tree.children(node).at(-1)! : node;
  }

  readClass(node: Node, kind: ReferenceKind): Term {
    const rawName = this.tree.text(node);
    const term = this.resolveClassName(rawName);
    return /^(self|static|parent)$/.test(rawName) ? term : this.addReference(kind, term, this.getLastSegment(node));
  }

  isName(node: Node): boolean {
    return /^((qualified_|relative_)?name|relative_scope)$/.test(this.tree.kind(node));
  }

  assign(name: string, value: Term): void {
    this.scopes.assign(this.scopes.getOrDeclare(name, this.locals), value);
  }

  /** Assigns `value` to a variable, or to each element of a list pattern. Any other `target` is only visited. */
  destructure(target: Node, value: Term): void {
    const { tree } = this;
    const kind = tree.kind(target);
    if (kind === 'variable_name') this.assign(tree.text(target), value);
    else if (kind === 'by_ref') this.destructure(tree.first(target), value);
    else if (kind === 'list_literal')
      for (const part of tree.children(target)) this.destructure(part, this.terms.item(value));
    else this.visit(target);
  }

  /** Returns the value of a string literal without interpolation, or else undefined. */
  getStringValue(node: Node): string | undefined {
    const { tree } = this;
    const isPlain =
      /^(encapsed_)?string$/.test(tree.kind(node)) &&
      tree.children(node).every((part) => /^(string_content|escape_sequence)$/.test(tree.kind(part)));
    return isPlain ? tree.text(node).slice(1, -1) : undefined;
  }
}
