/** Extraction state for statically typed, class-based languages: Java, Kotlin and C#. */
import { FactExtraction } from '../../facts/extraction.js';
import { DefinitionFlag, type DefinitionKind, type ReferenceKind } from '../../facts/facts.js';
import { NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';

interface TypeParameterSyntax {
  name: Node;
  bounds: Node[];
}

export class StaticExtraction extends FactExtraction {
  override namespace = '';
  /** The type of `this`. */
  self: Term = UNKNOWN;
  firstBase: Term = UNKNOWN;
  /** The declared return type of the current function. */
  expectedReturn: Term = UNKNOWN;
  #returnValues: Term[] = [];
  #base = NONE;
  #body = NONE;

  /**
   * Declares the type parameters in the current scope. An omitted type argument, as in a raw type, defaults to the
   * parameter's bound.
   */
  declareTypeParameters(list: TypeParameterSyntax[], unbounded: Term): Term[] {
    const { terms } = this;
    const declared = list.map(({ name, bounds }) => {
      const [text, bound] = [this.tree.text(name), terms.reserveTerm()];
      const term = terms.typeParameter(text, bound, bounds.length > 0 ? bound : UNKNOWN);
      this.scopes.declare(text, term);
      return { term, bound, bounds };
    });
    for (const { bound, bounds } of declared)
      terms.fillReserved(
        bound,
        bounds.length > 0 ? terms.intersection(bounds.map((each) => this.visit(each))) : unbounded,
      );
    return declared.map(({ term }) => term);
  }

  /**
   * Resolves `name` to a type or package, optionally as a member of `qualifier`. `typeNode` is the full type expression
   * that ends in `name`.
   */
  readType(name: Node, arity: number, typeNode: Node, qualifier?: Term, text = this.tree.text(name)): Term {
    const { terms, scopes } = this;
    const kind: ReferenceKind = typeNode === this.#base ? 'inherit' : 'type';
    const local = qualifier === undefined ? scopes.findLocal(text) : undefined;
    if (local && !local.isLink) return scopes.getValue(local);
    const term = local
      ? scopes.getValue(local)
      : qualifier === undefined
        ? terms.globalType(text, this.context, arity)
        : terms.memberType(qualifier, text, arity);
    return this.addReference(kind, term, name, text);
  }

  /** Visits the base `type` of the current definition, with the members of that definition out of scope. */
  visitBase(type: Node, read = () => this.visit(type)): Term {
    const { context } = this;
    this.#base = type;
    this.context = this.definitions[context]!.parent;
    const base = read();
    this.context = context;
    return base;
  }

  /** Visits a type declaration. `header` returns its type parameters and base types. */
  visitType(definition: number, header: () => { typeParameters: Term[]; bases: Term[] }, body: () => void): void {
    const { terms, self, firstBase } = this;
    const fact = this.definitions[definition]!;
    this.visitInside(definition, () =>
      this.scopes.runInBlock(() => {
        const { typeParameters, bases } = header();
        fact.typeParameters = terms.list(typeParameters);
        fact.bases = terms.list(bases);
        this.self = terms.instance(terms.definition(definition), typeParameters);
        this.firstBase = bases[0] ?? UNKNOWN;
        body();
      }),
    );
    this.self = self;
    this.firstBase = firstBase;
  }

  /** Binds the name of a top-level or local definition. Members are found through their type instead. */
  bindUnlessMember(definition: number): void {
    const { name, parent } = this.definitions[definition]!;
    if (parent < 0 || parent !== this.context) this.scopes.bind(name, this.terms.definition(definition));
  }

  /** Defines a compiler-generated member of the current class. */
  defineSynthetic(kind: DefinitionKind, name: Node, text: string, value: Term): void {
    this.definitions[
      this.define({ kind, name, text, node: name, flags: DefinitionFlag.Hidden, docSummary: '' })
    ]!.value = value;
  }

  /** Declares a local variable of the declared or inferred `type`. */
  declareLocal(name: Node, type: Term): void {
    if (name !== NONE) this.scopes.assign(this.scopes.declare(this.tree.text(name), type), type);
  }

  /**
   * Visits a function body and returns its return type. `NOTHING` means void: a body that returns only null has the
   * bottom type.
   */
  visitBody(body: Node, isBlock: boolean, expected: Term): Term {
    const [returned, outer, { expectedReturn }] = [this.#returnValues, this.#body, this];
    this.#body = body;
    this.#returnValues = [];
    this.expectedReturn = expected;
    if (isBlock) this.visitExpecting(body, UNKNOWN);
    else this.visitReturned(body);
    const result = this.terms.union(this.#returnValues);
    const isNull = result === NOTHING && this.#returnValues.length > 0;
    this.#returnValues = returned;
    this.#body = outer;
    this.expectedReturn = expectedReturn;
    return isNull ? this.terms.stubInstance('never_') : result;
  }

  visitThrown(statement: Node): void {
    this.visitChildren(statement);
    // Only a `throw` at the top level of the body makes the function compatible with any return type.
    if (this.tree.parent(statement) === this.#body) this.#returnValues.push(NOTHING);
  }

  visitReturned(value: Node): void {
    if (value === NONE) return;
    const term = this.visitExpecting(value, this.expectedReturn);
    this.#returnValues.push(term);
  }

  /** Visits an `if … else if …` chain iteratively, because its nesting depth equals its length. */
  visitIfChain(node: Node): void {
    const { tree } = this;
    let branch = node;
    for (; tree.kind(branch) === tree.kind(node); branch = tree.field(branch, 'alternative')) {
      this.visitField(branch, 'condition');
      this.visitField(branch, 'consequence');
    }
    this.visit(branch);
  }
}

export function visitInBlockScope(extraction: FactExtraction, node: Node): void {
  extraction.scopes.runInBlock(() => extraction.visitChildren(node));
}

/** Removes trailing `?` and `*` type arguments, so that each defaults to its type parameter's bound. */
export function trimTrailingWildcards(typeArguments: Term[]): Term[] {
  return typeArguments.slice(0, typeArguments.findLastIndex((argument) => argument !== UNKNOWN) + 1);
}
