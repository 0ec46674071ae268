/** Defines the `ctx memory confirm` command. */
import { findMemory } from '../../knowledge/memory/memories.js';
import { confirmMemory } from '../../knowledge/memory/write.js';
import { defineCommand } from '../command.js';
import { RECORD, type RecordLocation } from '../shared/record-options.js';

export interface MemoryConfirmResult extends RecordLocation {}

export default defineCommand({
  summary: 'Confirm that a memory is still valid, and update its code fingerprints.',
  effect: 'write',
  parameters: {
    record: RECORD,
    about: { type: 'list', description: "Replace the memory's targets with this path, glob or symbol." },
  },
  async run({ record, about }, session): Promise<MemoryConfirmResult> {
    const repo = await session.open();
    const memory = await findMemory(repo, record);
    await confirmMemory(repo, memory, about, session.cwd);
    return { id: memory.id, path: memory.path };
  },
  text: ({ id }) => [{ lines: [`Confirmed ${id}.`] }],
});
