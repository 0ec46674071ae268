/** Selects the one-sentence description of a file. */
import { getFileStem } from '../../util/paths.js';
import type { SourceFile } from './source-file.js';

const normalizeName = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/**
 * Returns the file's doc summary, or else that of its only public definition or of the definition that it is named
 * after.
 */
export function getFileSummaryText(file: SourceFile): string {
  if (file.facts.docSummary) return file.facts.docSummary;
  const exported = file.definitions
    .filter(({ parent, isPublic }) => isPublic && (!parent || parent.kind === 'namespace'))
    .filter(({ kind }) => kind !== 'namespace');
  const stem = normalizeName(getFileStem(file.path));
  const primaryDefinitions =
    exported.length === 1 ? exported : exported.filter(({ name }) => normalizeName(name) === stem);
  return primaryDefinitions.find(({ fact }) => fact.docSummary)?.fact.docSummary ?? '';
}
