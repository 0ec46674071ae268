/** Defines the `ctx canon supersede` command. */
import { defineCommand } from '../command.js';
import { acceptRecord, type CanonAcceptResult, formatAcceptResult } from '../shared/accept-canon.js';
import { RECORD } from '../shared/record-options.js';

export default defineCommand({
  summary: 'Replace a canon record with another, and accept the successor.',
  effect: 'write',
  parameters: {
    record: RECORD,
    by: { type: 'string', required: true, description: 'The successor record.' },
  },
  run: ({ record, by }, session): Promise<CanonAcceptResult> => acceptRecord(session, by, record),
  text: formatAcceptResult,
});
