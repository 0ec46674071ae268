/** Finds the remaining references to definitions and files that a change removed. */

import { groupBy, memoize } from '../../util/collections.js';
import { ReferenceColumn } from '../facts/facts.js';
import { TERM_WIDTH, TermOp } from '../facts/terms.js';
import type { ReferenceLink } from '../graph/links.js';
import { type Definition, getNonLocalOwner, type SourceFile } from '../graph/source-file.js';
import { findOmittedUsages, loadResolver } from '../queries/omitted-usages.js';
import type { ResolverContext } from '../resolver/context.js';
import { type CodeChange, type DefinitionChange, diffExportedNames } from './code-change.js';

interface DanglingReference {
  file: SourceFile;
  from: Definition | undefined;
  line: number;
  /** The id of the removed definition, or the path of the removed file. */
  removedId: string;
  movedTo?: string;
  certain: boolean;
}

/** Whether an unlinked reference now resolves to an external definition. */
function isExternalReference(context: ResolverContext, file: SourceFile, referenceTerm: number, name: string): boolean {
  const { terms, tables } = file.facts;
  const isCall = terms[referenceTerm * TERM_WIDTH] === TermOp.Call || terms[referenceTerm * TERM_WIDTH] === TermOp.New;
  const callee = isCall ? terms[referenceTerm * TERM_WIDTH + 1]! : referenceTerm;
  const term = terms[callee * TERM_WIDTH] === TermOp.Global ? tables[0]!.names.get(name) : callee;
  return term !== undefined && context.evaluate(file, term).kind === 'external';
}

function findDanglingUsages(
  change: CodeChange,
  context: ResolverContext,
  { id, before, movedTo }: DefinitionChange,
  oldLinks: ReferenceLink[],
): DanglingReference[] {
  const { graph, files } = change;
  return [...groupBy(oldLinks, ({ file }) => graph.findFile(file.path))].flatMap(([file, links]) => {
    if (!file) return [];
    const { references, strings } = file.facts;
    const linkedPositions = new Set(
      graph.listFileLinks(file).flatMap(({ certain, line, column }) => (certain ? `${line}:${column}` : [])),
    );
    const dangling: DanglingReference[] = [];
    for (let row = 0; row < references.length; row += ReferenceColumn.Width) {
      const [name, line] = [strings[references[row + ReferenceColumn.Name]!]!, references[row + ReferenceColumn.Line]!];
      const column = references[row + ReferenceColumn.Column]!;
      const from = getNonLocalOwner(file.allDefinitions[references[row + ReferenceColumn.Owner]!]);
      const isEdited = files.includes(file.path);
      const matchingLinks = links.filter(
        (link) =>
          link.name === name &&
          (isEdited ? getNonLocalOwner(link.from)?.id === from?.id : link.line === line && link.column === column),
      );
      if (matchingLinks.length === 0 || linkedPositions.has(`${line}:${column}`)) continue;
      const isExternal = isExternalReference(context, file, references[row + ReferenceColumn.Term]!, name);
      if (isExternal && isEdited) continue;
      // An external base class may still provide a member whose override was removed.
      const certain = matchingLinks.some((link) => link.certain) && !(isExternal && before[0]!.parent);
      dangling.push({ file, from, line, removedId: id, movedTo: movedTo?.id, certain });
    }
    return dangling;
  });
}

/** An import or re-export has no link, so the importers of `exportingFile` are searched for `name`. */
function findDanglingNamedImports(change: CodeChange, exportingFile: SourceFile, name: string): DanglingReference[] {
  const id = `${exportingFile.path}#${name}`;
  const movedTo = change.definitions.find((definitionChange) => definitionChange.id === id)?.movedTo;
  const readLines = memoize((path: string) => change.head.snapshot.readText(path).split('\n'));
  return change.graph.listImporters(exportingFile).flatMap(({ file, line }) => {
    if (!file.facts.strings.includes(name)) return [];
    const statement = /^(?:[^\n({]*[({][^)}]*)?[^\n]*/.exec(
      readLines(file.path)
        .slice(line - 1)
        .join('\n'),
    )![0];
    const isNamed = statement
      .replace(/["'].*?["']|\bas \w+/g, '')
      .split(/[^\p{L}\p{N}_$]+/u)
      .includes(name);
    return isNamed && name !== 'default'
      ? { file, from: undefined, line, removedId: id, movedTo: movedTo?.id, certain: true }
      : [];
  });
}

function findDanglingFileImports({ graph, baseGraph }: CodeChange, path: string): DanglingReference[] {
  const deleted = graph.findFile(path) ? undefined : baseGraph?.findFile(path);
  return (deleted ? baseGraph!.listImporters(deleted) : []).flatMap((oldImport) => {
    const file = graph.findFile(oldImport.file.path);
    const specifiers = oldImport.file.summary.imports
      .filter(({ line }) => line === oldImport.line)
      .map(({ specifier }) => specifier);
    const resolved = new Set(file && graph.listImports(file).flatMap(({ target, line }) => (target ? line : [])));
    const remainingImport = file?.summary.imports.find(
      ({ specifier, line }) => specifiers.includes(specifier) && !resolved.has(line),
    );
    return remainingImport
      ? { file: file!, from: undefined, line: remainingImport.line, removedId: path, certain: true }
      : [];
  });
}

export async function findDanglingReferences(change: CodeChange): Promise<DanglingReference[]> {
  const { head, base, graph, baseGraph, definitions, files } = change;
  const removed = definitions.filter(
    ({ kind, before, after }) => kind === 'removed' || (before[0]?.isPublic && !after[0]!.isPublic),
  );
  const imports = files.flatMap((path) => [
    ...findDanglingFileImports(change, path),
    ...diffExportedNames(change, path).removed.flatMap((name) =>
      findDanglingNamedImports(change, graph.findFile(path)!, name),
    ),
  ]);
  if (removed.length === 0) return imports;
  const context = await loadResolver(head, graph);
  const usages = await findOmittedUsages(
    base!,
    baseGraph!,
    removed.flatMap(({ before }) => before),
  );
  const omitted = groupBy(usages, ({ definition }) => definition);
  const listOldLinks = (definition: Definition) => [
    ...baseGraph!.listIncomingLinks(definition),
    ...(omitted.get(definition) ?? []).map(({ link }) => link),
  ];
  return [
    ...removed.flatMap((definitionChange) =>
      findDanglingUsages(change, context, definitionChange, definitionChange.before.flatMap(listOldLinks)),
    ),
    ...imports,
  ];
}
