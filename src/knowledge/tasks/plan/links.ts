/** Parses the labels, titles and dependencies of plan steps: `T001 [P] Title (depends on T000)`, or `2.1 Title`. */

import { groupBy } from '../../../util/collections.js';
import { Failure } from '../../../util/errors.js';
import { normalizeName } from '../../records/document.js';
import type { PlanNode } from './outline.js';
import { flattenSteps, isItem } from './steps.js';

const LABEL = /^[*_]*(?:((?:task|step|phase) \d+|T\d+[a-z]?|\d+(?:\.\d+)+|\d+(?=[.):]))[.):]?[*_]*\s+)/i;
const PARALLEL = /\[P\]\s*/;
const DEPENDS = /\s*\(depends on:? ([^)]+)\)/i;

export function getStepTitle({ text }: PlanNode): string {
  return text
    .replace(PARALLEL, '')
    .replace(DEPENDS, '')
    .replace(/(?<![\w/*])\*\*(?=[^\s/*])(.+?)\*\*/g, '$1')
    .replaceAll('`', '')
    .trim();
}

function listStepNames(node: PlanNode): string[] {
  const title = getStepTitle(node);
  const label = LABEL.exec(title)?.[1];
  return [title, title.replace(LABEL, ''), ...(label ? [label, label.replace(/^\w+ /, '')] : [])].map(toNameKey);
}

/** Normalizes a step `name` to a lookup key, keeping `1.1` distinct from `11`. */
function toNameKey(name: string): string {
  return normalizeName(name.replace(/(?<=\d)\.(?=\d)/g, 'dot'));
}

/**
 * Computes the implicit dependencies among the children of `parent`. In a plan that marks parallel items with [P], all
 * other items run sequentially in document order.
 */
function computeSequentialDependencies(parent: PlanNode): Map<PlanNode, PlanNode[]> {
  const isParallel = (node?: PlanNode) => !!node && isItem(node) && PARALLEL.test(node.text);
  const stages: PlanNode[][] = [];
  for (const node of parent.children) {
    if (isParallel(node) && isParallel(stages.at(-1)?.[0])) stages.at(-1)!.push(node);
    else stages.push([node]);
  }
  const unfinishedStages = stages
    .map((stage) => stage.filter((node) => !isFinished(node)))
    .filter((stage) => stage.length > 0);
  return new Map(
    unfinishedStages.flatMap((stage, index) => stage.map((node) => [node, unfinishedStages[index - 1] ?? []])),
  );
}

export function isFinished(node: PlanNode): boolean {
  return node.children.length > 0 ? node.children.every(isFinished) : node.isChecked;
}

/** Maps each step to its dependencies: steps of this plan, or task ids returned by `resolveExternal`. */
export function resolvePlanDependencies(
  root: PlanNode,
  file: string,
  resolveExternal: (name: string) => string | undefined,
): Map<PlanNode, (PlanNode | string)[]> {
  const steps = flattenSteps(root);
  const byName = groupBy(
    steps.flatMap((step) => [...new Set(listStepNames(step))].map((name) => ({ name, step }))),
    ({ name }) => name,
  );
  const isOrdered = steps.some((step) => isItem(step) && PARALLEL.test(step.text));
  const order = new Map(isOrdered ? steps.flatMap((step) => [...computeSequentialDependencies(step)]) : []);

  const findUniqueStep = (name: string) =>
    byName.get(toNameKey(name))?.length === 1 ? byName.get(toNameKey(name))![0]!.step : undefined;
  const resolveReference = (rawReference: string, line: number): (PlanNode | string)[] => {
    const name = rawReference.replaceAll('`', '').trim();
    const match = findUniqueStep(name) ?? (/^(none|nothing|-)?\.?$/i.test(name) ? [] : undefined);
    if (match) return [match].flat();
    const parts = name.split(/\s*(?:,\s*and |,|;| and )\s*/);
    if (parts.length > 1) return parts.flatMap((part) => resolveReference(part, line));
    const [from, to] = name.split(/\s*[-–]\s*/).map(findUniqueStep);
    if (from && to)
      return steps.slice(steps.indexOf(from), steps.indexOf(to) + 1).filter(({ rank }) => rank === from.rank);
    const id = byName.has(toNameKey(name)) ? undefined : resolveExternal(name);
    if (id) return [id];
    const message = `The dependency "${name}" matches ${byName.has(toNameKey(name)) ? 'more than one' : 'no'} task. No tasks were created.`;
    throw new Failure({
      file,
      line,
      message,
      remedy: 'Use the label or title of a task in this plan, or the id of an existing task.',
    });
  };
  return new Map(
    steps.map((step) => {
      const rawReference = [...step.after, DEPENDS.exec(step.text)?.[1] ?? []].flat();
      return [step, [...(order.get(step) ?? []), ...rawReference.flatMap((name) => resolveReference(name, step.line))]];
    }),
  );
}
