/** Loads the current source of the code that a record cites. */
import type { Definition } from '../../code/graph/source-file.js';
import { redactFile } from '../../scan/redact-file.js';
import { matchesAnyPattern } from '../../util/path-patterns.js';
import type { Repo } from '../../workspace/repo.js';
import type { LocatedText, MarkdownDocument } from '../records/document.js';
import { listCitations } from './citations.js';
import { loadCodeIndex } from './code-index.js';
import { suggestNewLocations } from './rename-detection.js';

export interface SourceExcerpt {
  file: string;
  line: number;
  text: string;
}

export interface CitedCode {
  /** The raw citation text. */
  citation: string;
  /** The resolved path, glob or symbol id. */
  target: string;
  /** Whether the citation is in the front matter rather than the body. */
  isDeclared: boolean;
  isBroken: boolean;
  /** The suggested replacement targets of a broken citation, in descending order of likelihood. */
  movedTo: string[];
  /** The files that `target` matches. */
  files: string[];
  /** The source of a symbol, or the public signatures of a file that the front matter declares. */
  sources: SourceExcerpt[];
}

function readDefinitionSource({ snapshot }: Repo, { file, line, fact }: Definition): SourceExcerpt {
  return {
    file: file.path,
    line,
    text: redactFile(file.path, snapshot.readText(file.path))
      .split('\n')
      .slice(fact.startLine - 1, fact.endLine)
      .join('\n'),
  };
}

export async function loadCitedCode(
  repo: Repo,
  document: MarkdownDocument,
  declared: LocatedText[],
): Promise<CitedCode[]> {
  const code = await loadCodeIndex(repo);
  const exclusions = declared.map(({ text }) => text).filter((text) => text.startsWith('!'));
  const citedCode = listCitations(code, document, declared).map(
    async ({ text, target, isDeclared, isBroken, definitions }) => {
      const publicDefinitions =
        (isDeclared ? code.graph.findFile(target)?.definitions : undefined)?.filter(
          ({ isPublic, parent }) => isPublic && !parent,
        ) ?? [];
      const outline = publicDefinitions.slice(0, 1).map(({ line }) => ({
        file: target,
        line,
        text: publicDefinitions.map(({ fact }) => fact.signature).join('\n'),
      }));
      return {
        citation: text,
        target,
        isDeclared,
        isBroken,
        movedTo: isBroken ? await suggestNewLocations(code, target) : [],
        files: isBroken
          ? []
          : code
              .listMatchingFiles(target)
              .filter((file) => !isDeclared || matchesAnyPattern(['**', ...exclusions], file)),
        sources: [...definitions.map((definition) => readDefinitionSource(repo, definition)), ...outline],
      };
    },
  );
  return Promise.all(citedCode);
}
