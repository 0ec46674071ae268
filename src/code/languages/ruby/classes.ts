/** Handlers for classes and modules. Any file may reopen one, so each statement defines a partial type. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag, type DefinitionKind } from '../../facts/facts.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { defineStructMembers } from './attributes.js';
import type { RubyExtraction } from './extraction.js';
import { EXTENDED_MODULES_MEMBER } from './names.js';
import { declareGenerics, readDocComment } from './yard.js';

/** Matches the names of core classes. Reopening a core class without a superclass extends the class in the stubs. */
const CORE_CLASS =
  /^(Object|Module|Class|Array|Hash|Set|String|Symbol|Integer|Float|Numeric|Range|Regexp|Proc|Exception|NilClass|TrueClass|FalseClass|Time|Date|DateTime|IO|File|Dir|Pathname|Thread)$/;

interface ClassDeclaration {
  node: Node;
  /** The class name node: `Name` or `Outer::Name`, or `NONE` for an anonymous class. */
  name: Node;
  keyword: string;
  base: Node;
  body: Node;
  signature: string;
  /** Defines the members that exist before the body runs, such as those of a `Struct`. */
  defineImplicitMembers(): void;
}

/** Whether the statement contains only other classes and modules, and so serves as a namespace. */
function isNamespaceOnly({ tree }: RubyExtraction, { base, body }: ClassDeclaration): boolean {
  const statements = tree.children(body);
  return (
    base === NONE &&
    statements.length > 0 &&
    statements.every(
      (candidate) =>
        /^(class|module)$/.test(tree.kind(candidate)) && tree.text(tree.field(candidate, 'name')) !== 'ClassMethods',
    )
  );
}

/**
 * Defines the qualifiers `A` and `B` of `class A::B::C`, and returns the innermost qualifier's definition index and
 * qualified name.
 */
function defineQualifiers(
  extraction: RubyExtraction,
  { name, node }: ClassDeclaration,
): { parent: number; outer: string } {
  const qualifiers = extraction.tree.text(name).split('::').slice(0, -1);
  const enclosingName = extraction.currentClass.nesting[0] ?? '';
  const isAbsolute = qualifiers[0] === '' || (qualifiers.length > 0 && qualifiers[0] === enclosingName.split('.')[0]);
  let [parent, outer] = isAbsolute ? [-1, ''] : [extraction.currentClass.definition, enclosingName];
  for (const text of qualifiers.filter(Boolean)) {
    parent = extraction.define({
      kind: 'namespace',
      name,
      text,
      node,
      parent,
      flags: DefinitionFlag.Public,
      signature: `module ${text}`,
      docSummary: '',
    });
    outer = outer ? `${outer}.${text}` : text;
  }
  return { parent, outer };
}

function visitBody(extraction: RubyExtraction, declaration: ClassDeclaration): void {
  const { terms, currentClass } = extraction;
  extraction.runInContext(
    {
      self: currentClass.classTerm,
      isStatic: false,
      isPublic: true,
      isBody: true,
      method: undefined,
      group: undefined,
    },
    () => {
      declaration.defineImplicitMembers();
      extraction.visit(declaration.body);
    },
  );
  extraction.definitions[currentClass.definition]!.bases = terms.list(currentClass.bases);
  for (const [name, { node, values }] of currentClass.variables)
    extraction.defineHidden(name, node, terms.union(values));
}

function getDefinitionKind(extraction: RubyExtraction, declaration: ClassDeclaration, isCore: boolean): DefinitionKind {
  if (isCore) return 'extension';
  return isNamespaceOnly(extraction, declaration) ? 'namespace' : declaration.keyword === 'class' ? 'class' : 'trait';
}

export function defineClass(extraction: RubyExtraction, declaration: ClassDeclaration): Term {
  const { tree, terms, currentClass: enclosingClass } = extraction;
  const { node, name, base, signature } = declaration;
  const docs = readDocComment(extraction, node);
  const { parent, outer } = defineQualifiers(extraction, declaration);
  const token = tree.field(name, 'name') || name;
  const isCore = parent < 0 && base === NONE && CORE_CLASS.test(tree.text(token));
  const kind = getDefinitionKind(extraction, declaration, isCore);
  const definition = extraction.define(
    name
      ? {
          kind,
          name: token,
          node,
          parent,
          flags: DefinitionFlag.Public | (isCore ? 0 : DefinitionFlag.Partial),
          signature,
          docSummary: docs.purpose,
        }
      : { kind: 'class', name: node, text: 'class', node, flags: DefinitionFlag.Local | DefinitionFlag.Hidden },
  );
  const fact = extraction.definitions[definition]!;
  const definitionTerm = isCore ? terms.stubName(fact.name) : terms.definition(definition);
  if (isCore) fact.value = terms.instance(definitionTerm);
  else extraction.bindIfTopLevel(definition);
  // Signature normalization treats `<` as a bracket, and removes the space after it.
  fact.signature = fact.signature.replace(' <', ' < ');
  // All partial definitions resolve to the primary definition, so that members are collected once.
  const classTerm =
    fact.flags & DefinitionFlag.Partial && kind !== 'namespace'
      ? extraction.lookupInNamespaces([outer], fact.name, definitionTerm)
      : definitionTerm;
  const nesting = name
    ? [outer ? `${outer}.${tree.text(token)}` : tree.text(token), ...enclosingClass.nesting]
    : enclosingClass.nesting;
  extraction.visitInside(definition, () =>
    extraction.scopes.runInBlock(() => {
      const typeParameters = declareGenerics(extraction, docs);
      fact.typeParameters = terms.list(typeParameters);
      const bases = base ? [terms.instance(extraction.readConstant(base, 'inherit'), typeParameters)] : [];
      extraction.currentClass = {
        definition,
        nesting,
        classTerm,
        instance: terms.instance(classTerm, typeParameters),
        bases,
        variables: new Map(),
      };
      visitBody(extraction, declaration);
    }),
  );
  extraction.currentClass = enclosingClass;
  if (tree.text(name) === 'ClassMethods' && enclosingClass.definition >= 0)
    extraction.defineHidden(EXTENDED_MODULES_MEMBER, name, terms.instance(classTerm));
  return definitionTerm;
}

function visitClassStatement(extraction: RubyExtraction, node: Node): Term {
  const { tree } = extraction;
  const [keyword, name, base] = [tree.kind(node), tree.field(node, 'name'), tree.first(tree.field(node, 'superclass'))];
  const signature = `${keyword} ${tree.text(name)}${base ? ` < ${extraction.getHeaderText(base, tree.field(base, 'block'))}` : ''}`;
  const defineImplicitMembers = () => defineStructMembers(extraction, base);
  return defineClass(extraction, {
    node,
    name,
    keyword,
    base,
    body: tree.field(node, 'body'),
    signature,
    defineImplicitMembers,
  });
}

export const classHandlers: NodeHandlers<RubyExtraction> = {
  class: visitClassStatement,
  module: visitClassStatement,
  singleton_class(extraction, node) {
    const value = extraction.tree.field(node, 'value');
    const isSelf = extraction.tree.kind(value) === 'self' && extraction.currentClass.definition >= 0;
    const lexicalContext = isSelf ? { isStatic: true, isPublic: true, isBody: true } : { self: UNKNOWN, isBody: false };
    extraction.visit(value);
    extraction.runInContext(lexicalContext, () => extraction.visitField(node, 'body'));
  },
};
