/** Parses type annotations from text, because any part of an annotation may be a string, which has no syntax tree. */
import type { ReferenceKind } from '../../facts/facts.js';
import { EXTERNAL, NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { PythonExtraction } from './extraction.js';

const MAX_DEPTH = 20;
const TOKEN = /(?:[\s"'\\*]|#.*)*([\p{ID_Continue}]+|\.\.\.|.)/uy;
const NAME = /^[\p{ID_Start}_]/u;
const BRACKET_OR_STRING = /"[^"\n]*"|'[^'\n]*'|[[\]]/g;
const NON_GENERIC_BUILTINS = new Set(['str', 'int', 'bool', 'float', 'bytes']);
/** Special forms that resolve to the type of their first argument. */
const TYPE_QUALIFIERS = new Set([
  'Optional',
  'ClassVar',
  'Final',
  'Required',
  'NotRequired',
  'ReadOnly',
  'InitVar',
  'Mapped',
]);

class AnnotationParser {
  #token = '';
  #offset: number;
  #depth = 0;

  constructor(
    private readonly extraction: PythonExtraction,
    start: number,
    private readonly end: number,
  ) {
    this.#offset = start;
    this.#advance();
  }

  parseType(kind: ReferenceKind = 'type'): Term {
    if (this.#depth === MAX_DEPTH) return UNKNOWN;
    this.#depth++;
    const members = [this.#parsePrimary(kind)];
    while (this.#accept('|')) members.push(this.#parsePrimary(kind));
    this.#depth--;
    return this.extraction.terms.union(members);
  }

  #advance(): string {
    const consumed = this.#token;
    TOKEN.lastIndex = this.#offset;
    const match = TOKEN.exec(this.extraction.tree.source);
    this.#offset = match ? TOKEN.lastIndex : this.end;
    this.#token = match && this.#offset <= this.end ? match[1]! : '';
    return consumed;
  }

  #accept(token: string): boolean {
    return this.#token === token && this.#advance() === token;
  }

  #parseList(closing: string): Term[] {
    const items: Term[] = [];
    while (this.#token !== closing && this.#token !== '') {
      items.push(this.parseType());
      if (!this.#accept(',')) break;
    }
    if (!this.#accept(closing)) this.#token = '';
    return items;
  }

  /** Skips from the offset `from` past the `]` that closes the current subscript. */
  #skipValues(from: number): void {
    BRACKET_OR_STRING.lastIndex = from;
    for (let depth = 1; depth > 0; ) {
      const token = BRACKET_OR_STRING.exec(this.extraction.tree.source)?.[0];
      if (!token) {
        this.#token = '';
        return;
      }
      depth += token === '[' ? 1 : token === ']' ? -1 : 0;
    }
    this.#offset = BRACKET_OR_STRING.lastIndex;
    this.#advance();
  }

  #parsePrimary(kind: ReferenceKind): Term {
    const { extraction } = this;
    if (this.#accept('(')) return this.#parseList(')')[0] ?? UNKNOWN;
    if (this.#accept('[')) return extraction.terms.tuple(this.#parseList(']'));
    if (this.#accept('...') || this.#accept('None')) return NOTHING;
    if (!NAME.test(this.#token)) return UNKNOWN;
    if (NON_GENERIC_BUILTINS.has(this.#token)) return extraction.getBuiltinType(this.#advance());
    let resolved = extraction.lookup(this.#token);
    for (;;) {
      const offset = this.#offset - this.#token.length;
      const name = this.#advance();
      if (!this.#accept('.'))
        return this.#applyTypeArguments(name, extraction.addReferenceAtOffset(kind, resolved, name, offset));
      resolved = extraction.terms.member(resolved, this.#token);
    }
  }

  #applyTypeArguments(name: string, resolved: Term): Term {
    const { terms, enclosingClass } = this.extraction;
    if (name === 'Self' && enclosingClass) return enclosingClass.self;
    if (name === 'NoReturn' || name === 'Never') return NOTHING;
    if (this.#token !== '[')
      return name === 'Any' || name === 'TypeAlias' || TYPE_QUALIFIERS.has(name) ? UNKNOWN : terms.instance(resolved);
    const argumentsOffset = this.#offset;
    this.#advance();
    if (name === 'Literal' || name === 'Annotated') {
      const type = name === 'Literal' ? EXTERNAL : this.parseType();
      this.#skipValues(argumentsOffset);
      return type;
    }
    if (name === 'Callable') return this.#parseCallable();
    const args = this.#parseList(']');
    if (TYPE_QUALIFIERS.has(name)) return args[0] ?? UNKNOWN;
    if (name === 'Union') return terms.union(args);
    if (name === 'type' || name === 'Type') return terms.classOf(args[0] ?? UNKNOWN);
    const isFixedTuple = (name === 'tuple' || name === 'Tuple') && !(args.length === 2 && args[1] === NOTHING);
    return isFixedTuple ? terms.tuple(args) : terms.instance(resolved, args);
  }

  #parseCallable(): Term {
    const hasParameterList = this.#accept('[');
    // `...` or a `ParamSpec` is skipped, because it specifies no parameter types.
    if (!hasParameterList) this.parseType();
    const parameters = hasParameterList ? this.#parseList(']') : [UNKNOWN];
    this.#accept(',');
    return this.extraction.terms.function({
      parameters,
      isVariadic: !hasParameterList,
      returns: this.#parseList(']')[0] ?? UNKNOWN,
    });
  }
}

/** Returns an instance of the type in the annotation `node`. */
export function visitAnnotation(extraction: PythonExtraction, node: Node, kind: ReferenceKind = 'type'): Term {
  if (node === NONE) return UNKNOWN;
  const { tree } = extraction;
  // Metadata such as the call in `Annotated[T, Depends(make)]` is visited as an ordinary expression.
  for (let descendant = node; descendant < tree.getSubtreeEnd(node); descendant++) {
    if (tree.kind(descendant) !== 'call') continue;
    extraction.visit(descendant);
    if (descendant === node) return UNKNOWN;
    descendant = tree.getSubtreeEnd(descendant) - 1;
  }
  return new AnnotationParser(extraction, tree.start(node), tree.end(node)).parseType(kind);
}

/** Declares type parameters, as in `class Box[T: Bound]`, in the current scope. */
export function declareTypeParameters(extraction: PythonExtraction, list: Node): Term[] {
  const { tree, terms } = extraction;
  return tree.children(list).map((parameter) => {
    const declaration = tree.first(parameter);
    const isBounded = tree.kind(declaration) === 'constrained_type';
    const name = tree.text(isBounded ? tree.first(declaration) : declaration).replace(/^\*+/, '');
    const bound = isBounded ? visitAnnotation(extraction, tree.next(tree.first(declaration))) : UNKNOWN;
    return extraction.scopes.declare(name, terms.typeParameter(name, bound)).declaredType;
  });
}
