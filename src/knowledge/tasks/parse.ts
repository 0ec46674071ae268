/** Parses task files. Loads the parsers, so import it lazily. */

import validateTask from '../../../schemas/task-record.schema.json?validator';
import { deduplicateItems } from '../../util/collections.js';
import { getFileStem } from '../../util/paths.js';
import { computeRevision } from '../records/digests.js';
import { getBodyWithoutTitle } from '../records/document.js';
import { findMisspelledKeys, validateFrontMatter } from '../records/fields.js';
import { parseMarkdown } from '../records/parse.js';
import type { ParseResult } from '../records/parse-result.js';
import { parseListedCriteria } from './acceptance.js';
import { computeCompletionDigest, computeFrozenDigest } from './digests.js';
import type { Task, TaskDetail } from './task.js';

const TASK_COERCIONS = {
  commaLists: ['tags', 'after', 'scope'],
  lists: ['checks', 'criteria', 'makers', 'approvals', 'history'],
  enums: ['kind', 'status'],
};

const TASK_KEYS = ['kind', 'status', 'parent', 'after', 'scope', 'checks', 'criteria'];

function detectManualEdit(task: TaskDetail): Task['altered'] {
  const hasStarted =
    task.frozen !== undefined || task.makers.length > 0 || task.history.some((event) => /^\S+ started by /.test(event));
  if (hasStarted && task.frozen !== computeFrozenDigest(task)) return 'spec';
  if (!hasStarted && (task.status === 'active' || task.status === 'done')) return 'completion';
  if (task.status === 'done' && task.seal !== computeCompletionDigest(task)) return 'completion';
  return task.kind === 'debt' && task.status === 'cancelled' ? 'debt' : undefined;
}

const mergeTrimmedLists = (...lists: string[][]): string[] => deduplicateItems(lists.flat().map((text) => text.trim()));

export function parseTask(text: string, path: string): ParseResult<TaskDetail> {
  const document = parseMarkdown(text, path);
  const { fields, problems } = validateFrontMatter<TaskDetail>(document, validateTask, TASK_COERCIONS);
  problems.push(...findMisspelledKeys(document, TASK_KEYS));
  if (problems.length > 0) return { problems };
  const { kind, status, reason, created, parent, after, scope, makers, startCommit, frozen } = fields;
  const { evidence, approvals, checkpoint, seal, history } = fields;
  const inBrief = parseListedCriteria(document);
  const task: TaskDetail = {
    ...{
      kind,
      status,
      reason,
      created,
      parent,
      after,
      scope,
      makers,
      startCommit,
      frozen,
      evidence,
      approvals,
      checkpoint,
      seal,
      history,
    },
    id: fields.id ?? getFileStem(path),
    path,
    title: document.title,
    revision: computeRevision(text),
    checks: mergeTrimmedLists(fields.checks, inBrief.checks),
    criteria: mergeTrimmedLists(fields.criteria, inBrief.criteria),
    amended: Number(fields.amended),
    reopened: Number(fields.reopened),
    brief: getBodyWithoutTitle(document),
    inBrief,
    fieldLines: document.fieldLines,
  };
  const altered = detectManualEdit(task);
  const isUnverified = task.status === 'done' || altered === 'debt' || (task.status === 'active' && !task.frozen);
  if (!altered) return { record: task };
  return { record: { ...task, altered, status: isUnverified ? (task.frozen ? 'active' : 'todo') : task.status } };
}

export function parseTaskSummary(text: string, path: string): ParseResult<Task> {
  const { record, problems } = parseTask(text, path);
  if (!record) return { problems };
  const { brief, evidence, approvals, history, inBrief, fieldLines, ...summary } = record;
  return { record: summary };
}
