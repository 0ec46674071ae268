/**
 * Generates the index of open tasks. Each line depends only on its own task file, so closing a task changes no other
 * line.
 */
import tasksPage from '../../../templates/tasks.md.hbs';
import { loadTasks } from '../../knowledge/tasks/load.js';
import { isClosed, type Task } from '../../knowledge/tasks/task.js';
import { GENERATED_DIRECTORY } from '../../platform/fs/layout.js';
import { Failure } from '../../util/errors.js';
import { escapeOutsideCode, formatCodeSpan, formatMarkdownLink } from '../../util/markdown-escape.js';
import type { ArtifactGenerator } from '../generator.js';
import { formatCodeList, formatMergeableList, planRecordJson } from '../record-index.js';

const PAGE_PATH = `${GENERATED_DIRECTORY}/tasks.md`;

function formatTaskLine({ id, path, title, kind, status, reason, parent, after }: Task): string {
  // The stored status of a parent task remains "todo" regardless of the status of its child tasks.
  const state = kind === 'task' ? status : status === 'todo' ? kind : `${kind}, ${status}`;
  const attributes = [
    `${state}${reason ? ` (${escapeOutsideCode(reason)})` : ''}`,
    parent && `part of ${formatCodeSpan(parent)}`,
    after.length > 0 && `after ${formatCodeList(after)}`,
  ];
  return `${formatMarkdownLink(title, PAGE_PATH, path)} ${formatCodeSpan(id)}: ${attributes.filter(Boolean).join('; ')}`;
}

export const tasksGenerator: ArtifactGenerator = {
  indexEntries: [
    {
      question: 'What work is open, and what is ready',
      command: '`ctx task next`',
      withoutCtx: 'read `.metaproject/generated/tasks.md`',
    },
  ],
  async planFiles(repo) {
    const taskGraph = await loadTasks(repo);
    if (taskGraph.unreadable.length > 0) throw new Failure(taskGraph.unreadable);
    const openTasks = taskGraph.tasks.filter(({ status }) => !isClosed(status));
    const list = formatMergeableList(openTasks.map((task) => ({ key: task.id, line: formatTaskLine(task) })));
    const files = openTasks.map(({ id, path, title, kind, status, reason, parent, after, scope, checks, criteria }) =>
      planRecordJson('tasks', path, { id, path, title, kind, status, reason, parent, after, scope, checks, criteria }),
    );
    return [{ path: PAGE_PATH, content: tasksPage({ list }) }, ...files];
  },
};
