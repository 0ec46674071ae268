// In-process access to the facts and links that no command prints in full.

import { extractFacts, parseFile } from '../../src/code/facts/extract-facts.js';
import { loadGraph } from '../../src/code/indexer/load-graph.js';
import { detectLanguage } from '../../src/code/languages/registry.js';
import { initializeParser } from '../../src/code/syntax/parser.js';
import { getExtension } from '../../src/util/paths.js';
import { openRepo } from '../../src/workspace/repo.js';
import { createSandbox, dedentText } from './sandbox.js';

export async function extractFileFacts(path, text) {
  await initializeParser();
  const extractor = (await detectLanguage(path).loadExtractor()).default;
  return extractFacts(extractor, parseFile(extractor, dedentText(text), getExtension(path)));
}

/** Returns `file:line kind name → target` for each link of any kind. */
export async function listLinks(files) {
  const graph = await loadGraph(await openRepo(createSandbox(files).root));
  return graph.files.flatMap((file) =>
    graph.listFileLinks(file).map(({ line, kind, name, certain, targets }) => {
      const ids = targets.map(({ id }) => id.replace(`${file.path}#`, '')).join(' | ');
      return `${file.path}:${line} ${kind} ${name} → ${certain ? '' : 'maybe '}${ids}`;
    }),
  );
}
