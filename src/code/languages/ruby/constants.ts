/** Handlers for constants, and for the classes that `Class.new`, `Struct.new` and `Data.define` create. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { defineStructMembers } from './attributes.js';
import { defineClass } from './classes.js';
import type { RubyExtraction } from './extraction.js';
import { readDocComment } from './yard.js';

/** Returns the term of the class that `call` creates, or undefined if `call` does not create a class. */
export function visitDynamicClass(extraction: RubyExtraction, call: Node, name: Node, node: Node): Term | undefined {
  const { tree } = extraction;
  const receiver = extraction.getConstantPath(tree.field(call, 'receiver'));
  const builder =
    receiver &&
    /^(Class|Module|Struct)\.new$|^Data\.define$/.exec(`${receiver}.${tree.text(tree.field(call, 'method'))}`);
  if (!builder) return undefined;
  const keyword = receiver === 'Module' ? 'module' : 'class';
  const base = receiver === 'Class' ? (extraction.listArguments(call)[0] ?? NONE) : NONE;
  const signature = `${keyword} ${tree.text(name)}${base ? ` < ${tree.text(base)}` : ''}`;
  const defineImplicitMembers = () => defineStructMembers(extraction, call);
  return defineClass(extraction, {
    node,
    name,
    keyword,
    base,
    body: tree.field(tree.field(call, 'block'), 'body'),
    signature,
    defineImplicitMembers,
  });
}

/** Defines the constant `name`. `walk` visits the assigned value and returns its term. */
export function defineConstant(extraction: RubyExtraction, name: Node, node: Node, walk: () => Term): Term {
  const [signature, { purpose }] = [extraction.tree.text(name), readDocComment(extraction, node)];
  const kind = extraction.currentClass.definition < 0 ? 'variable' : 'field';
  const definition = extraction.define({
    kind,
    name,
    node,
    parent: extraction.currentClass.definition,
    flags: DefinitionFlag.Public | DefinitionFlag.Static,
    signature,
    docSummary: purpose,
  });
  extraction.definitions[definition]!.value = extraction.visitInside(definition, () =>
    extraction.runInContext({ isBody: false }, walk),
  );
  return extraction.terms.definition(definition);
}

export const constantHandlers: NodeHandlers<RubyExtraction> = {
  constant: (extraction, node) => extraction.readConstant(node, 'reference'),
  scope_resolution(extraction, node) {
    if (extraction.getConstantPath(node) !== undefined) return extraction.readConstant(node, 'reference');
    const [target, name] = [extraction.visitField(node, 'scope'), extraction.tree.field(node, 'name')];
    return (
      target && extraction.addReference('reference', extraction.terms.member(target, extraction.tree.text(name)), name)
    );
  },
  // The operands of `undef` are method names, not calls.
  undef: () => UNKNOWN,
};
