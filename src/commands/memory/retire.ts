/** Defines the `ctx memory retire` command. */
import { findMemory } from '../../knowledge/memory/memories.js';
import { retireMemory } from '../../knowledge/memory/write.js';
import { defineCommand } from '../command.js';
import { RECORD, type RecordLocation } from '../shared/record-options.js';

export interface MemoryRetireResult extends RecordLocation {}

export default defineCommand({
  summary: 'Mark a memory as no longer valid. Its file is kept for `memory list --as-of`.',
  effect: 'write',
  parameters: { record: RECORD, reason: { type: 'string', description: 'The reason for retiring the memory.' } },
  async run({ record, reason }, session): Promise<MemoryRetireResult> {
    const repo = await session.open();
    const memory = await findMemory(repo, record);
    await retireMemory(repo, memory, reason);
    return { id: memory.id, path: memory.path };
  },
  text: ({ id }) => [{ lines: [`Retired ${id}.`] }],
});
