/** Formats the path from a test to a target as the reason for selecting the test. */
import { deduplicateItems } from '../../util/collections.js';
import { type GraphNode, getNodeFile, isFile, type PathStep, type TestPath } from './reachability.js';

const MAX_DISPLAYED_STEPS = 4;

export function describeTestPath(testPath: TestPath): string {
  const { file, isCertain } = testPath;
  const pathNodes: GraphNode[] = [];
  for (let visit: PathStep | undefined = testPath; visit; visit = visit.next) pathNodes.push(visit.node);
  if (file.role === 'test' && pathNodes.every((node) => getNodeFile(node) === file)) return 'is part of the target';
  const referencedNodes = pathNodes.filter((node) => node !== file);
  const names = deduplicateItems(referencedNodes.map((node) => (isFile(node) ? node.path : node.qualifiedName)));
  const steps =
    names.length > MAX_DISPLAYED_STEPS ? [...names.slice(0, MAX_DISPLAYED_STEPS - 2), '…', ...names.slice(-2)] : names;
  if (referencedNodes.length === 0) return 'is in the target file';
  return `${isCertain ? 'calls' : isFile(referencedNodes[0]!) ? 'loads' : 'may reach'} ${steps.join(' → ')}`;
}
