/** The page's data, and the derived values that several views share. */
import { appendValueToGroup } from '../../util/collections.js';
import type {
  DashboardData,
  DashboardHealthCategory,
  FileData,
  RecordViewModel,
} from '../../workflows/dashboard/model.js';

export const data: DashboardData = JSON.parse(document.getElementById('data')!.textContent);

export const recordsByPath = new Map(data.records.map((record) => [record.path, record]));

export const dependentsByFile = new Map<FileData, FileData[]>();
for (const file of data.files)
  for (const dependencyIndex of file.uses) appendValueToGroup(dependentsByFile, data.files[dependencyIndex]!, file);

export const DIMENSIONS: Record<DashboardHealthCategory, string> = {
  defects: 'Defect safety',
  maintainability: 'Maintainability',
  performance: 'Performance',
};

export const getFiles = (indexes: number[]): FileData[] => indexes.map((index) => data.files[index]!);

export const listRecords = (expectedKind: RecordViewModel['kind']): RecordViewModel[] =>
  data.records.filter(({ kind }) => kind === expectedKind);

export const countLines = (files: FileData[]): number => files.reduce((sum, { lines }) => sum + lines, 0);

export const isRetired = ({ status }: RecordViewModel): boolean =>
  ['superseded', 'deprecated', 'rejected', 'retired', 'expired', 'done', 'cancelled'].includes(status);

export function listRelatedRecords({ relations }: RecordViewModel, expectedKind: string): RecordViewModel[] {
  return relations.flatMap(([kind, path]) => (kind === expectedKind ? (recordsByPath.get(path) ?? []) : []));
}

/** Returns the mean score weighted by line count, or null if no file has a score. */
export function computeMeanScore(files: FileData[], dimension: DashboardHealthCategory): number | null {
  const scored = files.filter(({ scores }) => scores[dimension] !== null);
  const total = scored.reduce((sum, { scores, lines }) => sum + scores[dimension]! * lines, 0);
  return countLines(scored) > 0 ? Math.round(total / countLines(scored)) : null;
}

/** Returns the CSS class for the color of `score`. */
export const getScoreClass = (score: number | null): string =>
  `band-${score === null ? 'none' : Math.min(4, Math.floor(score / 20))}`;

export const formatNumber = (count: number): string => count.toLocaleString('en');

export const formatCount = (count: number, noun: string): string =>
  `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
