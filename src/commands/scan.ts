/** Defines the `ctx scan` command. */

import { listAgentReadableFiles } from '../scan/agent-files.js';
import { deduplicateItems } from '../util/collections.js';
import { formatCount } from '../util/text.js';
import { runScan, type ScanReport } from '../workflows/gate/scan.js';
import { defineCommand } from './command.js';
import { resolvePathArgument } from './shared/resolve-path.js';
import { formatGateReport } from './shared/views/gate.js';

export interface ScanResult extends ScanReport {}

export default defineCommand({
  summary: 'Scan the files that agents read for secrets, personal data and prompt injection. Exits 1 on an error.',
  effect: 'read',
  parameters: {
    paths: {
      type: 'list',
      positional: true,
      description: 'Files or directories of any type. Default: documents, records, generated pages and agent rules.',
    },
    staged: { type: 'boolean', description: "Scan git's index instead of the work tree." },
  },
  async run({ paths, staged }, session): Promise<ScanResult> {
    const repo = await session.open({ staged });
    // Agents load their instruction files even if the config excludes them.
    const scannableRepo = { ...repo, files: deduplicateItems([...repo.files, ...listAgentReadableFiles(repo)]).sort() };
    const selectedPaths = deduplicateItems(
      paths.flatMap((path) => resolvePathArgument(scannableRepo, session.cwd, path).files),
    );
    return runScan(repo, paths.length > 0 ? selectedPaths : undefined);
  },
  text: (result) => [{ lines: [`Scanned ${formatCount(result.scanned, 'file')}.`] }, ...formatGateReport(result)],
  exitCode: ({ passed }) => Number(!passed),
});
