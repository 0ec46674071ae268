/** Defines the `ctx canon accept` command. */
import { defineCommand } from '../command.js';
import { acceptRecord, type CanonAcceptResult, formatAcceptResult } from '../shared/accept-canon.js';
import { RECORD } from '../shared/record-options.js';

export default defineCommand({
  summary: 'Accept a canon record, which enforces its rules and deactivates the records that it supersedes.',
  effect: 'write',
  parameters: { record: RECORD },
  run: ({ record }, session): Promise<CanonAcceptResult> => acceptRecord(session, record),
  text: formatAcceptResult,
});
