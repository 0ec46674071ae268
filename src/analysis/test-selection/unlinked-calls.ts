/**
 * Finds method calls with no resolved target. Calls in a callback that receives first-party objects from a library can
 * be matched only by name.
 */

import { ReferenceColumn } from '../../code/facts/facts.js';
import { TERM_WIDTH, type Term, TermOp, UNKNOWN } from '../../code/facts/terms.js';
import type { Graph } from '../../code/graph/graph.js';
import type { SourceFile } from '../../code/graph/source-file.js';
import { appendValueToGroup, groupBy, memoize, memoizeWeak } from '../../util/collections.js';
import { computeClosure } from '../../util/graph-algorithms.js';
import { getDirectory } from '../../util/paths.js';
import { listRuntimeImporters } from './import-closure.js';

interface UnlinkedCall {
  file: SourceFile;
  line: number;
  /** The index of the enclosing definition. */
  owner: number;
}

/** Whether the `receiver` term is a test library's module, or is declared to have one of its types. */
function isTestLibraryValue({ facts, language }: SourceFile, receiver: Term): boolean {
  const { terms, summary, strings, tables } = facts;
  let row = receiver * TERM_WIDTH;
  while ([TermOp.Alias, TermOp.Instance, TermOp.Member].includes(terms[row]!)) row = terms[row + 1]! * TERM_WIDTH;
  if (terms[row] === TermOp.Global) row = (tables[0]?.names.get(strings[terms[row + 1]!]!) ?? UNKNOWN) * TERM_WIDTH;
  return terms[row] === TermOp.Import && !!language.testLibraries?.test(summary.imports[terms[row + 1]!]!.specifier);
}

function collectUnlinkedCalls(graph: Graph, files: SourceFile[]): Map<string, UnlinkedCall[]> {
  const calls = new Map<string, UnlinkedCall[]>();
  for (const file of files) {
    const { references, terms, strings } = file.facts;
    const isLinked = new Uint8Array(references.length / ReferenceColumn.Width);
    for (const link = graph.scanLinks(file); link.advance(); ) isLinked[link.referenceIndex] = 1;
    for (let index = 0, row = 0; index < isLinked.length; index++, row += ReferenceColumn.Width) {
      const term = references[row + ReferenceColumn.Term]! * TERM_WIDTH;
      if (isLinked[index] || terms[term] !== TermOp.Call || terms[terms[term + 1]! * TERM_WIDTH] !== TermOp.Member)
        continue;
      if (isTestLibraryValue(file, terms[terms[term + 1]! * TERM_WIDTH + 1]!)) continue;
      const call = {
        file,
        line: references[row + ReferenceColumn.Line]!,
        owner: references[row + ReferenceColumn.Owner]!,
      };
      appendValueToGroup(calls, strings[references[row + ReferenceColumn.Name]!]!, call);
    }
  }
  return calls;
}

const getUnlinkedCallLookup = memoizeWeak((graph: Graph) =>
  memoize((file: SourceFile) => collectUnlinkedCalls(graph, [file])),
);

/** Returns the calls grouped by method name. */
export function getUnlinkedCalls(graph: Graph, file: SourceFile): Map<string, UnlinkedCall[]> {
  return getUnlinkedCallLookup(graph)(file);
}

/** Returns the calls grouped by method name. */
export const getUnlinkedTestCalls = memoizeWeak((graph: Graph) =>
  collectUnlinkedCalls(
    graph,
    graph.files.filter(({ role }) => role === 'test'),
  ),
);

/** Maps the directory of a statically linked package to the directories of the packages whose test binaries link it. */
const getLinkingDirectories = memoizeWeak((graph: Graph) => {
  const filesByDirectory = groupBy(
    graph.files.filter(({ language }) => language.linksPackagesStatically),
    ({ path }) => getDirectory(path),
  );
  const listImporterDirectories = (directory: string) =>
    (filesByDirectory.get(directory) ?? []).flatMap((file) =>
      listRuntimeImporters(graph, file).map(({ path }) => getDirectory(path)),
    );
  return memoize((start: string) => computeClosure([start], listImporterDirectories));
});

/** Whether an unlinked call in `test` can run a method of `target`. */
export function canDispatchTo(graph: Graph, test: SourceFile, target: SourceFile): boolean {
  if (test.language !== target.language) return false;
  return (
    !test.language.linksPackagesStatically ||
    getLinkingDirectories(graph)(getDirectory(target.path)).has(getDirectory(test.path))
  );
}
