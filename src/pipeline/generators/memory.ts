/**
 * Generates the index of active memories, and a JSON file for each. Outdated and expired states are computed at query
 * time.
 */
import memoryPage from '../../../templates/memory.md.hbs';
import { loadMemories } from '../../knowledge/memory/memories.js';
import { getMemoryMetadata, type MemoryMetadata } from '../../knowledge/memory/memory.js';
import { requireValidRecords } from '../../knowledge/records/collection.js';
import { GENERATED_DIRECTORY } from '../../platform/fs/layout.js';
import { formatMarkdownLink } from '../../util/markdown-escape.js';
import type { ArtifactGenerator } from '../generator.js';
import { formatCodeList, formatMergeableList, planRecordJson } from '../record-index.js';

const PAGE_PATH = `${GENERATED_DIRECTORY}/memory.md`;

function formatIndexLine({ title, path, type, confidence, about, validFrom, validUntil }: MemoryMetadata): string {
  const attributes = [
    type.replace('-', ' '),
    confidence !== 'medium' && `${confidence} confidence`,
    validFrom && `from ${validFrom}`,
    validUntil && `until ${validUntil}`,
  ];
  const aboutSuffix = about.length > 0 ? ` About ${formatCodeList(about)}.` : '';
  return `${formatMarkdownLink(title, PAGE_PATH, path)}: ${attributes.filter(Boolean).join(', ')}.${aboutSuffix}`;
}

export const memoryGenerator: ArtifactGenerator = {
  indexEntries: [
    {
      question: 'What others learned',
      command: '`ctx memory list`',
      withoutCtx: 'read `.metaproject/generated/memory.md`',
    },
  ],
  async planFiles(repo) {
    const active = requireValidRecords(repo, await loadMemories(repo))
      .filter(({ status }) => status === 'active')
      .map(getMemoryMetadata);
    const entries = active.map((memory) => ({ key: memory.id, line: formatIndexLine(memory) }));
    return [
      { path: PAGE_PATH, content: memoryPage({ records: formatMergeableList(entries) }) },
      ...active.map(({ id, path, title, type, confidence, tags, about, validFrom, validUntil }) =>
        planRecordJson('memory', path, { id, path, title, type, confidence, tags, about, validFrom, validUntil }),
      ),
    ];
  },
};
