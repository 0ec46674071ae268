/** Checks that links within the repository resolve to a file and heading. External URLs are never requested. */
import { loadCanon } from '../../../knowledge/canon/canon.js';
import { isActiveRecord } from '../../../knowledge/canon/record.js';
import { loadMemories } from '../../../knowledge/memory/memories.js';
import { loadDocuments } from '../../../knowledge/wiki/documents.js';
import { findBrokenLinks } from '../../../knowledge/wiki/links.js';
import { loadWiki } from '../../../knowledge/wiki/pages.js';
import type { GateCheck } from '../check.js';

export const recordLinksCheck: GateCheck = {
  rules: { 'link-broken': { severity: 'error', description: 'A wiki page or an active record has a broken link.' } },
  async run(repo) {
    const canon = (await loadCanon(repo)).records.filter(isActiveRecord);
    const memories = (await loadMemories(repo)).records.filter(({ status }) => status === 'active');
    const documents = [...canon, ...memories, ...(await loadWiki(repo)).records].map(({ document }) => document);
    const foreign = new Set(
      canon.filter(({ isExternal, importedFrom }) => isExternal || importedFrom).map(({ path }) => path),
    );
    const broken = await findBrokenLinks(repo, documents, 'linked-from-records');
    return broken.map((problem) => ({ ...problem, rule: 'link-broken', advisory: foreign.has(problem.file) }));
  },
};

export const documentLinksCheck: GateCheck = {
  rules: {
    'doc-link-broken': { severity: 'warning', description: 'A document that is not a record has a broken link.' },
  },
  async run(repo) {
    const documents = await loadDocuments(repo);
    for (const problem of documents.flatMap(({ problems }) => problems)) repo.reporter.warn(problem);
    const broken = await findBrokenLinks(repo, documents, 'linked-from-documents');
    return broken.map((problem) => ({ ...problem, rule: 'doc-link-broken' }));
  },
};
