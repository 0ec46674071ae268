/** Handlers for classes, interfaces, traits and enums: base types, and magic members declared in docblocks. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag, type DefinitionKind } from '../../facts/facts.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { type DocblockTag, declareTemplates, parseDocType, readDocblockTags } from './docblocks.js';
import type { PhpExtraction } from './extraction.js';

const MAGIC_METHOD = /^(static\s+)?(?:(.*?)\s+)?(\w+)\s*(\(.*\))/;

/** Returns the base type `name`, with the type arguments from its `@extends`, `@implements` or `@use` tag. */
function visitBase(extraction: PhpExtraction, name: Node, tags: DocblockTag[]): Term {
  const base = extraction.terms.instance(extraction.readClass(name, 'inherit'));
  const tag = tags.findLast(
    (candidate) =>
      /(extends|implements|use)$/.test(candidate.name) && candidate.type.startsWith(`${extraction.tree.text(name)}<`),
  );
  return tag ? parseDocType(extraction, tag.type, tag.offset) : base;
}

/** `A::m insteadof B` and `m as other` each define a synthetic alias of a trait method. */
function visitAdaptation(extraction: PhpExtraction, clause: Node, traits: Term[]): void {
  const { tree, terms } = extraction;
  const source = tree.first(clause);
  const [container, method] = tree.kind(source) === 'name' ? [NONE, source] : tree.children(source);
  const name = tree.kind(clause) === 'use_as_clause' ? tree.children(clause).at(-1)! : method!;
  if (tree.kind(name) !== 'name') return;
  const sourceTrait = container
    ? terms.instance(extraction.resolveClassName(tree.text(container)))
    : terms.intersection(traits);
  extraction.defineHidden(tree.text(name), name, terms.member(sourceTrait, tree.text(method!)));
}

function visitTraits(extraction: PhpExtraction, body: Node): Term[] {
  const { tree } = extraction;
  return tree.children(body).flatMap((use) => {
    if (tree.kind(use) !== 'use_declaration') return [];
    const traits = tree
      .children(use)
      .flatMap((name) =>
        extraction.isName(name) ? visitBase(extraction, name, readDocblockTags(extraction, use)) : [],
      );
    for (const clause of tree.children(tree.childOfKind(use, 'use_list'))) visitAdaptation(extraction, clause, traits);
    return traits;
  });
}

function defineMagicMembers(extraction: PhpExtraction, node: Node, tags: DocblockTag[]): void {
  for (const { name: tag, type, rest, offset } of tags) {
    const property = tag.startsWith('property') && /^\$\w+/.exec(rest)?.[0];
    if (property) extraction.defineHidden(property, node, parseDocType(extraction, type, offset));
    const [signature, isStatic, returns, name] = (tag === 'method' && MAGIC_METHOD.exec(`${type} ${rest}`)) || [];
    if (!name) continue;
    const flags =
      DefinitionFlag.Public |
      DefinitionFlag.Abstract |
      DefinitionFlag.Fallback |
      (isStatic ? DefinitionFlag.Static : 0);
    const fact =
      extraction.definitions[
        extraction.define({ kind: 'method', name: node, text: name, node, flags, signature, docSummary: '' })
      ]!;
    const line = extraction.tree.getLineNumber(offset);
    const value = extraction.terms.function({
      parameters: [],
      returns: returns ? parseDocType(extraction, returns, offset) : isStatic ? extraction.self : UNKNOWN,
    });
    Object.assign(fact, { line, startLine: line, endLine: line, start: offset, end: offset + 1, value });
  }
}

function visitClass(extraction: PhpExtraction, definition: number, node: Node): void {
  const { tree, terms, class: outer } = extraction;
  const [fact, body, tags] = [
    extraction.definitions[definition]!,
    tree.field(node, 'body'),
    readDocblockTags(extraction, node),
  ];
  const visitBaseClause = (clause: string) =>
    tree.children(tree.childOfKind(node, clause)).map((name) => visitBase(extraction, name, tags));
  const typeParameters = declareTemplates(extraction, tags);
  const classTerm = terms.definition(definition);
  extraction.class = {
    classTerm,
    instance: terms.instance(classTerm, typeParameters),
    parent: UNKNOWN,
    assigned: new Map(),
    untyped: new Map(),
  };
  extraction.visitField(node, 'attributes');
  const parents = visitBaseClause('base_clause');
  extraction.class.parent = parents[0] ?? UNKNOWN;
  const mixins = tags.flatMap(({ name, type, offset }) =>
    name === 'mixin' ? parseDocType(extraction, type, offset) : [],
  );
  const impliedBases = fact.kind === 'enum' ? [terms.stubInstance('BackedEnum')] : [];
  fact.typeParameters = terms.list(typeParameters);
  fact.bases = terms.list([
    ...visitTraits(extraction, body),
    ...parents,
    ...visitBaseClause('class_interface_clause'),
    ...mixins,
    ...impliedBases,
  ]);
  extraction.visit(body);
  defineMagicMembers(extraction, node, tags);
  for (const [name, reserved] of extraction.class.untyped)
    terms.fillReserved(reserved, terms.union(extraction.class.assigned.get(name)!));
  extraction.class = outer;
}

function createClassHandler(kind: DefinitionKind) {
  return (extraction: PhpExtraction, node: Node): Term => {
    const { tree } = extraction;
    const name = tree.field(node, 'name');
    const isAnnotated =
      tree.field(node, 'attributes') || readDocblockTags(extraction, node).some((tag) => /^[A-Z]/.test(tag.name));
    const definition = extraction.define(
      name
        ? {
            kind,
            name,
            node,
            flags: DefinitionFlag.Public | (isAnnotated ? DefinitionFlag.ExternallyInvoked : 0),
            signature: extraction.getHeaderText(node, tree.field(node, 'body')),
          }
        : { kind, name: node, text: 'class', node, flags: DefinitionFlag.Local | DefinitionFlag.Hidden },
    );
    extraction.bindIfTopLevel(definition);
    extraction.visitInside(definition, () =>
      extraction.scopes.runInBlock(() => visitClass(extraction, definition, node)),
    );
    return extraction.terms.definition(definition);
  };
}

export const classHandlers: NodeHandlers<PhpExtraction> = {
  class_declaration: createClassHandler('class'),
  anonymous_class: createClassHandler('class'),
  interface_declaration: createClassHandler('interface'),
  trait_declaration: createClassHandler('trait'),
  enum_declaration: createClassHandler('enum'),
  use_declaration() {},
  attribute(extraction, node) {
    const name = extraction.tree.first(node);
    extraction.readClass(name, 'decorator');
    const argument = extraction.tree.first(extraction.tree.first(extraction.tree.field(node, 'parameters')));
    const provider = extraction.tree.text(name).endsWith('DataProvider')
      ? extraction.getStringValue(argument)
      : undefined;
    if (provider)
      extraction.addReference('reference', extraction.terms.member(extraction.self, provider), argument, provider);
    extraction.visitField(node, 'parameters');
  },
};
