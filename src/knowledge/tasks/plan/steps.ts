/**
 * Selects the nodes of a plan's outline that are tasks. Other nodes are merged into the brief of the enclosing task.
 */

import { createHeading } from '../../records/body.js';
import { normalizeName } from '../../records/document.js';
import { formatBlocks } from '../../records/serialize.js';
import { ITEM_BASE_RANK, type PlanNode } from './outline.js';

const DESCRIPTIVE_HEADING =
  /^\d*(context|background|summary|overview|introduction|motivation|why|problem|goals?|nongoals|scope|inscope|outofscope|constraints|assumptions|risks|openquestions|notes?|references|design|approach|requirements|dependencies)$/;
const CONTAINER = /^\d*(tasks|steps|todo|plan|implementation)$/;

export const isItem = (node: PlanNode): boolean => node.rank > ITEM_BASE_RANK;

function hasSpec({ checks, criteria, scope, after }: PlanNode): boolean {
  return checks.length + criteria.length + scope.length + after.length > 0;
}

function hasMatchingDescendant(node: PlanNode, predicate: (node: PlanNode) => boolean): boolean {
  return node.children.some((child) => predicate(child) || hasMatchingDescendant(child, predicate));
}

function toBriefLines(node: PlanNode): string[] {
  const heading = formatBlocks([createHeading(node.rank > 2 ? 3 : 2, node.text)]).trimEnd();
  return ['', heading, ...node.brief, ...node.children.flatMap(toBriefLines)];
}

/**
 * Returns `node` with its non-task descendants merged into briefs. `headingsAreTasks` is true for the sections directly
 * under the title of a brief.
 */
function pruneOutline(node: PlanNode, headingsAreTasks: boolean): PlanNode {
  const pruned = { ...node, brief: [...node.brief], children: [] as PlanNode[] };
  for (const child of node.children) {
    const name = normalizeName(child.text);
    const containsTasks = hasMatchingDescendant(child, (descendant) => isItem(descendant) || hasSpec(descendant));
    if (!isItem(child) && CONTAINER.test(name) && !hasSpec(child) && child.children.length > 0) {
      const contents = pruneOutline(child, !hasMatchingDescendant(child, isItem));
      pruned.brief.push(...contents.brief);
      pruned.children.push(...contents.children);
    } else if (
      isItem(child) ||
      hasSpec(child) ||
      containsTasks ||
      (headingsAreTasks && !DESCRIPTIVE_HEADING.test(name))
    ) {
      pruned.children.push(pruneOutline(child, false));
    } else pruned.brief.push(...toBriefLines(child));
  }
  return pruned;
}

/** Returns the task tree. The root's `text` is empty unless the document has a single title. */
export function buildStepTree(outline: PlanNode): PlanNode {
  const [first, second] = outline.children;
  const root = first?.rank === 1 && !second ? first : outline;
  const describesOneTask = root.checks.length + root.criteria.length > 0 && !hasMatchingDescendant(root, hasSpec);
  const hasTaskSection = root.children.some(
    ({ text, children }) => CONTAINER.test(normalizeName(text)) && children.length > 0,
  );
  return pruneOutline(root, !hasMatchingDescendant(root, isItem) && !describesOneTask && !hasTaskSection);
}

export function flattenSteps(node: PlanNode): PlanNode[] {
  return [node, ...node.children.flatMap(flattenSteps)];
}
