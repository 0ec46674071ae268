/** The inputs of test commands other than definitions and links, which incremental builds must track. */
import type { Graph } from '../../code/graph/graph.js';
import type { Repo } from '../../workspace/repo.js';
import { listTestFiles } from './import-closure.js';
import { getIndirectFrameworks } from './runners/javascript.js';
import { locateModule } from './runners/rust-modules.js';

/** Matches configuration files that are written in a source language but read as text. */
const CONFIGURATION = /(^|\/)(manage\.py|setup\.py|(spec|test)_helper\.rb|[^/]*mocha[^/]*\.[cm]?js)$/;

/** Whether an edit to the source file at `path` can change a command without changing its definitions or links. */
export function isCommandInput(path: string): boolean {
  return /\.rs$|_test\.go$|_spec\.rb$/.test(path) || CONFIGURATION.test(path);
}

/** Returns all data that a test file's command reads from other source files. */
export function getCommandInputs(repo: Repo, graph: Graph): unknown {
  const frameworks = getIndirectFrameworks(graph);
  return [
    graph.files.filter(({ path }) => CONFIGURATION.test(path)).map(({ path }) => repo.snapshot.getContentKey(path)),
    listTestFiles(graph).map((file) =>
      file.path.endsWith('.rs') ? locateModule(repo, graph, file) : frameworks.get(file)?.runner,
    ),
  ];
}
