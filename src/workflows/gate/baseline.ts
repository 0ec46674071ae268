/** The baseline: known findings that are suppressed, so that only new findings fail the gate. */
import validateEntry from '../../../schemas/baseline.schema.json?validator';
import { formatJsonLines } from '../../pipeline/generator.js';
import { METAPROJECT_DIRECTORY } from '../../platform/fs/layout.js';
import { groupBy, sortBy } from '../../util/collections.js';
import { Failure } from '../../util/errors.js';
import type { Repo } from '../../workspace/repo.js';
import { migrateBaselineKey } from './baseline-migration.js';
import type { GateFinding } from './check.js';

export const BASELINE_FILE = `${METAPROJECT_DIRECTORY}/baseline.jsonl`;

/**
 * The rules that a baseline cannot suppress. A build or an edit fixes their findings, which prevent other checks from
 * running.
 */
const UNSUPPRESSIBLE_RULES = ['artifacts-stale', 'record-invalid'];

type BaselineEntry = Pick<GateFinding, 'rule' | 'file' | 'key'>;

const getEntryKey = ({ rule, file, key }: BaselineEntry) => [file, rule, key].join('\0');

function parseEntry(text: string, line: number): BaselineEntry {
  try {
    const entry = JSON.parse(text);
    if (validateEntry(entry)) {
      const { rule, file, key } = entry as BaselineEntry;
      return { rule, file, key: migrateBaselineKey(rule, key) };
    }
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  throw new Failure({
    file: BASELINE_FILE,
    line,
    message: 'Invalid baseline entry: expected a JSON object with "rule", "file" and "key".',
    remedy: 'Delete the line. After a merge conflict, keep both sides and delete the markers.',
  });
}

export function readBaseline({ snapshot }: Repo): BaselineEntry[] {
  const lines = snapshot.has(BASELINE_FILE) ? snapshot.readText(BASELINE_FILE).split('\n') : [];
  return lines.flatMap((text, index) => (text.trim() ? [parseEntry(text, index + 1)] : []));
}

export function isSuppressible({ rule }: BaselineEntry): boolean {
  return !UNSUPPRESSIBLE_RULES.includes(rule);
}

/** Each entry suppresses one finding, so a second finding with the same rule, file and key is reported. */
export function applyBaseline(findings: GateFinding[], baseline: BaselineEntry[]): GateFinding[] {
  const unused = groupBy(baseline.filter(isSuppressible), getEntryKey);
  return findings.filter((finding) => !unused.get(getEntryKey(finding))?.pop());
}

export function formatBaseline(entries: BaselineEntry[]): string {
  return formatJsonLines(sortBy(entries, getEntryKey).map(({ rule, file, key }) => ({ rule, file, key })));
}
