/** Handlers for import, variable and constant declarations. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { type GoExtraction, getVisibilityFlags } from './extraction.js';

/**
 * Returns the conventional package name for the import `path`. Module resolution corrects it for packages in the
 * repository.
 */
function inferPackageName(path: string): string {
  const last = path.replace(/[/.]v\d+$/, '').replace(/^.*\//, '');
  return last.replace(/^go[-.]|[-.]go$/g, '').replace(/[-.]/g, '');
}

function visitImportSpec(extraction: GoExtraction, node: Node): void {
  const { tree } = extraction;
  const path = tree.text(tree.field(node, 'path')).slice(1, -1);
  const alias = tree.text(tree.field(node, 'name'));
  const imported = extraction.addImport(path, node);
  if (alias === '.') extraction.scopes.tables[0]!.wildcards.push(imported);
  else if (alias !== '_') extraction.scopes.getOrDeclare(alias || inferPackageName(path)).declaredType = imported;
}

/** Returns the types of the declared names. A constant without a value repeats `previousValues`. */
function visitValueSpec(
  extraction: GoExtraction,
  node: Node,
  keyword: string,
  previousValues: Term[] = [],
  previousType = NONE,
): Term[] {
  const { tree } = extraction;
  const names = tree.fields(node, 'name').filter((name) => tree.kind(name) === 'identifier');
  const typeNode = tree.field(node, 'type');
  const list = tree.field(node, 'value');
  const visitTypes = () => {
    const declaredType = extraction.visit(typeNode);
    const values = list === NONE ? previousValues : extraction.visitValues(list, names.length);
    return names.map((_, index) => declaredType || (values[index] ?? UNKNOWN));
  };
  if (extraction.scopes.isInFunction) {
    const types = visitTypes();
    for (const [index, name] of names.entries()) extraction.declareLocal(name, types[index]!);
    return types;
  }
  const typeText = extraction.getHeaderText(typeNode || (list === NONE ? previousType : NONE));
  const definitions = names.map((name) => {
    const text = tree.text(name);
    const signature = `${keyword} ${text} ${typeText}`;
    return text === '_'
      ? -1
      : extraction.define({
          kind: 'variable',
          name,
          node: extraction.getDocumentedNode(node),
          flags: getVisibilityFlags(text),
          signature,
        });
  });
  const owner = definitions.find((definition) => definition >= 0);
  const types = owner === undefined ? visitTypes() : extraction.visitInside(owner, visitTypes);
  for (const [index, definition] of definitions.entries()) {
    if (definition < 0) continue;
    extraction.definitions[definition]!.value = types[index]!;
    extraction.bindDefinition(definition);
  }
  return types;
}

export const declarationHandlers: NodeHandlers<GoExtraction> = {
  import_spec: visitImportSpec,
  var_spec(extraction, node) {
    visitValueSpec(extraction, node, 'var');
  },
  const_declaration(extraction, node) {
    let types: Term[] = [];
    let typeNode = NONE;
    for (const spec of extraction.tree.children(node)) {
      types = visitValueSpec(extraction, spec, 'const', types, typeNode);
      if (extraction.tree.field(spec, 'value') !== NONE) typeNode = extraction.tree.field(spec, 'type');
    }
  },
};
