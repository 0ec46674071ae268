/** Extraction state for class-based languages with optional return types: PHP and Ruby. */
import { FactExtraction } from '../../facts/extraction.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import type { Node } from '../../syntax/syntax-tree.js';

export class DynamicExtraction extends FactExtraction {
  override namespace = '';
  /** The values that the current function returns. */
  returnValues: Term[] = [];

  /** Runs `walk` over a function body, and returns the union of its return values. */
  collectReturnType(walk: () => void): Term {
    const outer = this.returnValues;
    this.returnValues = [];
    walk();
    const result = this.terms.union(this.returnValues);
    this.returnValues = outer;
    return result;
  }

  /** Defines a synthetic member that is visible only to the resolver. */
  defineHidden(name: string, node: Node, value: Term, parent = this.owner): void {
    const field = this.define({
      kind: 'field',
      name: node,
      text: name,
      node,
      flags: DefinitionFlag.Hidden,
      parent,
      docSummary: '',
    });
    this.definitions[field]!.value = value;
  }

  /** Resolves `name` in the first of `namespaces` that defines it, or else to `fallback`. */
  lookupInNamespaces(namespaces: string[], name: string, fallback = UNKNOWN): Term {
    const { terms } = this;
    return namespaces.reduceRight((rest, namespace) => {
      const member = terms.member(terms.namespace(namespace), name);
      return rest === UNKNOWN ? member : terms.prefer(member, rest);
    }, fallback);
  }

  /** Binds a top-level definition in the module scope, which is where stub definitions are looked up. */
  bindIfTopLevel(definition: number): void {
    const { name, parent, flags } = this.definitions[definition]!;
    if (parent < 0 && !(flags & DefinitionFlag.Local))
      this.scopes.bind(name, this.terms.definition(definition), this.scopes.moduleScope);
  }
}
