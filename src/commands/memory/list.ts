/** Defines the `ctx memory list` command. */
import { parseDateArgument } from '../../knowledge/memory/dates.js';
import { isMemoryInEffect, loadMemories } from '../../knowledge/memory/memories.js';
import { MEMORY_TYPES } from '../../knowledge/memory/memory.js';
import { type MemorySummary, summarizeMemory } from '../../knowledge/memory/summary.js';
import { getReadableRecords } from '../../knowledge/records/collection.js';
import { formatCount } from '../../util/text.js';
import { defineCommand } from '../command.js';
import { hasTags, TAG_FILTER } from '../shared/record-options.js';
import { formatMemorySummary } from '../shared/views/memory.js';

export interface MemoryListResult {
  records: MemorySummary[];
  /** The number of inactive memories that match `type` and `tag`. */
  hiddenCount: number;
}

export default defineCommand({
  summary: 'List the memories in effect, marking those whose cited code has changed as outdated.',
  effect: 'read',
  parameters: {
    type: { type: 'string', choices: MEMORY_TYPES, description: 'Filter by type.' },
    tag: TAG_FILTER,
    outdated: { type: 'boolean', description: 'List only outdated memories.' },
    asOf: { type: 'string', description: 'List the memories in effect on this date, as YYYY-MM-DD.' },
    all: { type: 'boolean', description: 'Include superseded, retired and expired memories.' },
  },
  async run({ type, tag, outdated, asOf, all }, session): Promise<MemoryListResult> {
    const date = parseDateArgument(asOf);
    const repo = await session.open();
    const matching = getReadableRecords(repo, await loadMemories(repo)).filter(
      (memory) => (!type || memory.type === type) && hasTags(memory, tag),
    );
    const visibleMemories = matching.filter((memory) => all || isMemoryInEffect(memory, date));
    const records = await Promise.all(visibleMemories.map((memory) => summarizeMemory(repo, memory)));
    return {
      records: records.filter((memory) => !outdated || memory.outdated),
      hiddenCount: matching.length - visibleMemories.length,
    };
  },
  text: ({ records, hiddenCount }) => [
    {
      lines:
        records.length > 0 ? records.map(formatMemorySummary) : ['No memories found. Add one with `ctx memory add`.'],
    },
    {
      lines:
        hiddenCount > 0
          ? [`${formatCount(hiddenCount, 'inactive memory', 'inactive memories')} hidden (use --all to show).`]
          : [],
    },
  ],
});
