/** Lists the dependencies that arise from references in code, without an import. */

import { REFERENCE_KINDS, ReferenceColumn } from '../../code/facts/facts.js';
import { TERM_WIDTH, type Term, TermOp } from '../../code/facts/terms.js';
import type { Graph } from '../../code/graph/graph.js';
import type { Definition, SourceFile } from '../../code/graph/source-file.js';
import type { ResolverContext } from '../../code/resolver/context.js';
import { deduplicateItems } from '../../util/collections.js';
import type { ImportDependency } from './dependency.js';

const MAX_PATH_SEGMENTS = 40;
const MAX_QUALIFIER_LENGTH = 200;
const QUALIFIER = /(?<![\w$.:\\>])(?:global::|::|\\)?((?:\w+(?:\.|::|\\))*)$/;

function listReferences(file: SourceFile) {
  const { references, strings } = file.facts;
  return Array.from({ length: references.length / ReferenceColumn.Width }, (_, index) => {
    const readColumn = (column: ReferenceColumn) => references[index * ReferenceColumn.Width + column]!;
    const kind = REFERENCE_KINDS[readColumn(ReferenceColumn.Kind)] === 'type' ? 'type' : 'static';
    return {
      term: readColumn(ReferenceColumn.Term),
      name: strings[readColumn(ReferenceColumn.Name)]!,
      column: readColumn(ReferenceColumn.Column),
      use: { file, line: readColumn(ReferenceColumn.Line), kind, isUse: true } as const,
    };
  });
}

function isConstantName({ language }: SourceFile, name: string): boolean {
  return language.constantNames?.test(name) ?? false;
}

/**
 * Whether code references the definition directly by name. Members are excluded, because they are accessed through a
 * value that a permitted file may have returned.
 */
function isNamedDirectly({ file, name, kind, parent, isCallable }: Definition): boolean {
  if (isConstantName(file, name) && !isCallable) return true;
  return kind === 'constructor' || (kind !== 'namespace' && (!parent || parent.kind === 'namespace'));
}

/**
 * Lists references from `file` to definitions in other files: in the same package, by qualified name or by autoloading.
 */
export function listLinkedUses(graph: Graph, file: SourceFile): ImportDependency[] {
  return graph.listFileLinks(file).flatMap(({ certain, rule, targets, line, kind }): ImportDependency | [] => {
    if (!(certain || rule === 'ambiguous') || !targets.every(isNamedDirectly)) return [];
    // A Ruby module can be reopened, so it may have definitions in several files.
    const definitions = targets.flatMap((target) =>
      target.kind === 'namespace'
        ? [
            target,
            ...graph.findDefinitionsByName(target.name).filter((other) => other.qualifiedName === target.qualifiedName),
          ]
        : target,
    );
    const paths = deduplicateItems(definitions.map((definition) => definition.file.path));
    if (paths.includes(file.path)) return [];
    return { file, line, kind: kind === 'type' ? 'type' : 'static', isUse: true, label: paths[0]!, paths };
  });
}

/**
 * Lists qualified names that link to no definition, such as `java.sql.Connection` or `Net::HTTP`. `text` is the source
 * of `file`.
 */
export function listQualifiedNameUses(graph: Graph, file: SourceFile, text: string): ImportDependency[] {
  const lines = text.split('\n');
  const linkedIndexes = new Set<number>();
  for (const link = graph.scanLinks(file); link.advance(); ) linkedIndexes.add(link.referenceIndex);
  return listReferences(file).flatMap(({ name, column, use }, index) => {
    if (linkedIndexes.has(index)) return [];
    const prefix = lines[use.line - 1]?.slice(Math.max(column - 1 - MAX_QUALIFIER_LENGTH, 0), column - 1) ?? '';
    const qualifier = QUALIFIER.exec(prefix)?.[1];
    if (qualifier === undefined) return [];
    const label = qualifier + name;
    return { ...use, label, names: [label], mayBeVariable: !isConstantName(file, label) };
  });
}

/**
 * Lists the terms of the member path in `reference`: `a.b.c`, `a.b` and `a` for `a.b.c()`. A name bound at file scope
 * is replaced by its bound path.
 */
function listPathTerms({ facts: { terms, strings, tables } }: SourceFile, reference: Term): Term[] {
  const pathTerms: Term[] = [];
  let term = reference;
  for (let depth = 0; depth < MAX_PATH_SEGMENTS; depth++) {
    const [op, operand] = [terms[term * TERM_WIDTH], terms[term * TERM_WIDTH + 1]!];
    const boundTerm = op === TermOp.Global ? tables[0]!.names.get(strings[operand]!) : undefined;
    const isCall = depth === 0 && (op === TermOp.Call || op === TermOp.New);
    if (boundTerm === undefined && op !== TermOp.Alias && op !== TermOp.Prefer && !isCall) {
      pathTerms.push(term);
      if (op !== TermOp.Member) break;
    }
    term = boundTerm ?? operand;
  }
  return pathTerms;
}

/**
 * Returns the package name and qualified name of `pathTerms`, or undefined unless the root term is an import of an
 * external package.
 */
function findExternalPath(context: ResolverContext, file: SourceFile, pathTerms: Term[]) {
  const { terms, strings } = file.facts;
  const rootRow = pathTerms.at(-1)! * TERM_WIDTH;
  if (terms[rootRow] !== TermOp.Import) return undefined;
  const importIndex = terms[rootRow + 1]!;
  const resolution = context.resolveImport(file, importIndex);
  if (!resolution || !('external' in resolution)) return undefined;
  const members = pathTerms.slice(0, -1).map((term) => strings[terms[term * TERM_WIDTH + 2]!]!.replace(/\W+$/, ''));
  const fullName = [file.summary.imports[importIndex]!.specifier, ...members.reverse()].join('.');
  return { label: resolution.external, names: [resolution.external, fullName] };
}

/**
 * Lists the dependencies of paths such as `a.b.c()` and `crate::a::b()`, in languages that access submodules as
 * members. A path depends on its last module, even if that module only re-exports the name.
 */
export function listModulePathUses(context: ResolverContext, file: SourceFile): ImportDependency[] {
  const references = listReferences(file).map(({ term, use }) => ({ use, pathTerms: listPathTerms(file, term) }));
  const prefixTerms = new Set(references.flatMap(({ pathTerms }) => pathTerms.slice(1)));
  return references.flatMap(({ use, pathTerms }): ImportDependency | [] => {
    if (pathTerms.length < 2 || prefixTerms.has(pathTerms[0]!)) return [];
    const externalPath = findExternalPath(context, file, pathTerms);
    if (externalPath) return { ...use, ...externalPath };
    const module = pathTerms.map((term) => context.evaluate(file, term)).find(({ kind }) => kind === 'module');
    if (module?.kind !== 'module' || module.file === file || module.file.isStub) return [];
    return { ...use, label: module.file.path, paths: [module.file.path] };
  });
}
