/** Defines the `ctx memory supersede` command. */
import { findMemory } from '../../knowledge/memory/memories.js';
import { MEMORY_DIRECTORY } from '../../knowledge/memory/memory.js';
import { supersedeMemory } from '../../knowledge/memory/write.js';
import { runWithLock } from '../../knowledge/records/store.js';
import { defineCommand } from '../command.js';
import { RECORD, type RecordLocation } from '../shared/record-options.js';

/** `id` and `path` identify the successor. */
export interface MemorySupersedeResult extends RecordLocation {
  superseded: RecordLocation[];
}

export default defineCommand({
  summary: 'Replace a memory with another.',
  effect: 'write',
  parameters: {
    record: RECORD,
    by: { type: 'string', required: true, description: 'The successor memory.' },
  },
  async run({ record, by }, session): Promise<MemorySupersedeResult> {
    return runWithLock(await session.open(), MEMORY_DIRECTORY, async () => {
      const repo = await session.open();
      const [predecessor, successor] = [await findMemory(repo, record), await findMemory(repo, by)];
      await supersedeMemory(repo, predecessor, successor);
      return { id: successor.id, path: successor.path, superseded: [{ id: predecessor.id, path: predecessor.path }] };
    });
  },
  text: ({ id, superseded }) => [
    { lines: superseded.map((predecessor) => `${predecessor.id} is superseded by ${id}.`) },
  ],
});
