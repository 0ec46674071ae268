/** Formats a task's context for another agent, in about 600 tokens. */
import type { RelatedRecord } from '../../../knowledge/related-records.js';
import type { TaskStatusReport } from '../../../knowledge/tasks/status-report.js';
import { isClosed } from '../../../knowledge/tasks/task.js';
import { toSingleLine } from '../../../util/markdown-escape.js';
import { quoteShellArgument, truncateAtWord } from '../../../util/text.js';
import type { TaskContext } from '../../../workflows/context/task-context.js';
import type { OutputSection } from '../../command.js';
import { CHARACTERS_PER_TOKEN } from '../text-view.js';
import { formatCriteria, formatTaskRow, formatTaskState } from './tasks.js';

const PACK_TOKENS = 600;
const LINE_WIDTH = 180;
/** The minimum character budget of the brief and of each list, regardless of the number of criteria. */
const MIN_LENGTHS = { brief: 300, list: 100 };

const measureSections = (sections: OutputSection[]): number =>
  sections.flatMap(({ title, lines }) => (lines.length > 0 ? [title, '', ...lines] : [])).join('\n  ').length;

function formatRecord({ id, title, status, outdated, summary }: RelatedRecord): string {
  const statusNote = outdated ? 'outdated' : ['accepted', 'active'].includes(status) ? '' : status;
  return `${id} ${title}${statusNote && ` (${statusNote})`}${summary && !outdated ? `: ${summary}` : ''}`;
}

/** Truncates `lines` to `maxLength` characters. The first line is always kept. */
function truncateSection({ title, lines }: Required<OutputSection>, maxLength: number): OutputSection {
  const truncatedLines = lines.map((line) => truncateAtWord(toSingleLine(line), LINE_WIDTH));
  let lineCount = Math.min(1, truncatedLines.length);
  while (
    lineCount < truncatedLines.length &&
    measureSections([{ title, lines: truncatedLines.slice(0, lineCount + 1) }]) <= maxLength
  )
    lineCount++;
  return {
    title: lineCount < truncatedLines.length ? `${title} (${lineCount} of ${truncatedLines.length})` : title,
    lines: truncatedLines.slice(0, lineCount),
  };
}

/** Criteria, blockers and the next command are never truncated. The brief and the lists share the remaining budget. */
export function formatTaskContext(
  task: TaskStatusReport,
  { canon, memories, files, tests, testCommands }: TaskContext,
): OutputSection[] {
  const header = {
    lines: [
      `${task.id}  ${task.title}`,
      `Status: ${formatTaskState(task)}. Scope: ${task.scope.join(' ') || 'all files'}.`,
    ],
  };
  const blockers = task.blockers.map(
    ({ review, number, at: location, text }) =>
      `${review} ${number}${location ? ` at ${location}` : ''}: ${toSingleLine(text)}`,
  );
  const requiredSections = [
    { title: 'Criteria', lines: formatCriteria(task) },
    { title: 'Blockers', lines: blockers },
  ];
  const footer = {
    lines: [
      ...testCommands.map((line) => `Run these tests first: ${line}`),
      ...(files.length === 0 ? [`Find relevant code: ctx context ${quoteShellArgument(task.title)}`] : []),
      ...(task.next ? [`Next: ${task.next}`] : []),
    ],
  };
  const lists = [
    { title: 'Last failure', lines: task.checks.find(({ state }) => state === 'failed')?.evidence?.tail ?? [] },
    { title: 'Open children', lines: task.children.filter(({ status }) => !isClosed(status)).map(formatTaskRow) },
    { title: 'Canon', lines: canon.map(formatRecord) },
    { title: 'Memories', lines: memories.map(formatRecord) },
    { title: 'Files', lines: files.map(({ path, changed }) => `${path}${changed ? ' (changed)' : ''}`) },
    { title: 'Tests', lines: tests },
  ].filter(({ lines }) => lines.length > 0);

  let remainingLength = PACK_TOKENS * CHARACTERS_PER_TOKEN - measureSections([header, ...requiredSections, footer]);
  const text = truncateAtWord(
    task.body,
    Math.max(remainingLength - Math.min(measureSections(lists), remainingLength * 0.6), MIN_LENGTHS.brief),
  );
  const brief = { lines: text ? [text === task.body ? text : `${text} (continued in ${task.path})`] : [] };
  remainingLength -= measureSections([brief]);
  const truncatedLists = new Map<OutputSection, OutputSection>();
  for (const list of lists.toSorted((a, b) => measureSections([a]) - measureSections([b]))) {
    truncatedLists.set(
      list,
      truncateSection(list, Math.max(remainingLength / (lists.length - truncatedLists.size), MIN_LENGTHS.list)),
    );
    remainingLength -= measureSections([truncatedLists.get(list)!]);
  }
  return [header, brief, ...requiredSections, ...lists.map((list) => truncatedLists.get(list)!), footer];
}
