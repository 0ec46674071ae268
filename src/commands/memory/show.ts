/** Defines the `ctx memory show` command. */
import { type CitedCode, loadCitedCode } from '../../knowledge/citations/cited-code.js';
import { findMemory, loadMemories } from '../../knowledge/memory/memories.js';
import { type MemorySummary, summarizeMemory } from '../../knowledge/memory/summary.js';
import { getBodyWithoutTitle } from '../../knowledge/records/document.js';
import { defineCommand } from '../command.js';
import { RECORD } from '../shared/record-options.js';
import { formatMemorySummary } from '../shared/views/memory.js';
import { formatBodySection, formatCitedCode } from '../shared/views/records.js';

export interface MemoryShowResult extends MemorySummary {
  /** For an inactive memory, the ids of its active successors. */
  current: string[];
  /** The Markdown body, without the title. */
  body: string;
  code: CitedCode[];
}

function formatProvenance({ recorded, by, source, confirmed, ended, reason, tags }: MemorySummary): string[] {
  const fields = Object.entries({ recorded, by, source, confirmed, ended, reason, tags: tags.join(', ') }).filter(
    ([, value]) => value,
  );
  return fields.length > 0 ? [fields.map(([name, value]) => `${name}: ${value}`).join('; ')] : [];
}

function formatWarnings({ id, changedCitations, unfingerprintedCitations }: MemorySummary): string[] {
  const confirmHint = `If the memory is still valid, run \`ctx memory confirm ${id}\`.`;
  if (changedCitations.length > 0) return [`Outdated: ${changedCitations.join(', ')} changed. ${confirmHint}`];
  if (unfingerprintedCitations.length === 0) return [];
  return [
    `No fingerprint is stored for ${unfingerprintedCitations.join(', ')}, so changes are not detected. ${confirmHint}`,
  ];
}

export default defineCommand({
  summary: 'Show a memory and the current source of the code that it cites.',
  effect: 'read',
  parameters: { record: RECORD },
  async run({ record }, session): Promise<MemoryShowResult> {
    const repo = await session.open();
    const memory = await findMemory(repo, record);
    return {
      ...(await summarizeMemory(repo, memory)),
      current: (await loadMemories(repo)).resolveCurrent(memory).map(({ id }) => id),
      body: getBodyWithoutTitle(memory.document),
      code: await loadCitedCode(repo, memory.document, memory.about),
    };
  },
  text: (memory) => [
    {
      lines: [
        formatMemorySummary(memory),
        memory.path,
        ...formatProvenance(memory),
        ...memory.current.map((id) => `Superseded. See \`ctx memory show ${id}\`.`),
        ...formatWarnings(memory),
      ],
    },
    formatBodySection(memory.body),
    ...formatCitedCode(memory.code),
  ],
});
