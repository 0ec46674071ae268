/** The dashboard's data model. The browser bundle shares these types, so this file has no imports. */

/** A node of sanitized Markdown. Text is a string, which the page never interprets as HTML. */
export type MarkdownNode = string | { tag: string; children: MarkdownNode[] };

export type DashboardHealthCategory = 'defects' | 'maintainability' | 'performance';

export interface FileData {
  path: string;
  purpose: string;
  lines: number;
  /** The score of each health category, from 0 (unhealthy) to 100 (healthy). Null if the score is unknown. */
  scores: Record<DashboardHealthCategory, number | null>;
  coverage: number | null;
  churn: number;
  complexity: number;
  commits: number;
  authors: [name: string, commits: number][];
  findings: { label: string; line?: number; message: string; fix: string }[];
  symbols: [name: string, kind: string, line: number][];
  /** The indexes of the files that this file imports or calls. */
  uses: number[];
}

export interface RecordViewModel {
  kind: 'canon' | 'memory' | 'wiki' | 'task';
  id: string;
  path: string;
  title: string;
  type: string;
  status: string;
  tags: string[];
  /** The record's scope: unresolved paths, globs and symbols. */
  scope: string[];
  /** The indexes of the files that `scope` matches. */
  files: number[];
  /** Relations to other records, which are identified by path. */
  relations: [kind: string, path: string][];
  facts: [name: string, value: string][];
  /** The warning message to display for the record, if any. */
  alert?: string;
  progress?: { closed: number; children: number };
  body: MarkdownNode[];
}

export interface DashboardData {
  name: string;
  /** The commit date of HEAD. */
  day?: string;
  /** The source files, in descending order of expected fixes. */
  files: FileData[];
  testFiles: number;
  /** File indexes, in descending order of hotspot score. */
  hotspots: number[];
  cycles: number[][];
  /** The weekly commit statistics, in chronological order. */
  weeks: { day: string; commits: number; fixes: number }[];
  records: RecordViewModel[];
  /** Messages that describe what could not be measured. */
  unknown: string[];
}
