/** Traversals of a directed graph that is given by a successor function. None is recursive. */

/** Returns `starts` and every node that is reachable from them, in breadth-first order. */
export function computeClosure<T>(starts: Iterable<T>, getSuccessors: (node: T) => Iterable<T>): Set<T> {
  // A set's iterator also visits the elements that are added during iteration, so the set is its own queue.
  const closure = new Set(starts);
  for (const node of closure) for (const successor of getSuccessors(node)) closure.add(successor);
  return closure;
}

/**
 * Returns the nodes that are reachable from `start`, in breadth-first order. Includes `start` only if it is on a cycle.
 */
export function findReachableNodes<T>(start: T, getSuccessors: (node: T) => T[]): T[] {
  return [...computeClosure(getSuccessors(start), getSuccessors)];
}

export interface SearchTreeNode<T> {
  depth: number;
  /** The node from which this node was first reached. Undefined for a start node. */
  predecessor?: T;
}

/** Like `computeClosure`, but records how each node was first reached, and stops at `maxDepth` edges. */
export function buildSearchTree<T>(
  starts: T[],
  getSuccessors: (node: T) => Iterable<T>,
  maxDepth = Number.POSITIVE_INFINITY,
): Map<T, SearchTreeNode<T>> {
  const tree = new Map<T, SearchTreeNode<T>>(starts.map((start) => [start, { depth: 0 }]));
  for (const [node, { depth }] of tree) {
    if (depth >= maxDepth) break;
    for (const successor of getSuccessors(node))
      if (!tree.has(successor)) tree.set(successor, { depth: depth + 1, predecessor: node });
  }
  return tree;
}

/**
 * Returns the edges of a shortest path from any of `starts` to a goal. The path has at least one edge, so it can be a
 * cycle.
 */
export function findShortestPath<Node, Edge>(
  starts: Node[],
  getEdges: (node: Node) => (readonly [to: Node, edge: Edge])[],
  isGoal: (node: Node) => boolean,
): Edge[] | undefined {
  const predecessors = new Map<Node, [from: Node, edge: Edge] | undefined>(starts.map((start) => [start, undefined]));
  for (const node of predecessors.keys()) {
    for (const [next, edge] of getEdges(node)) {
      if (isGoal(next)) {
        const edges = [edge];
        for (let step = predecessors.get(node); step; step = predecessors.get(step[0])) edges.push(step[1]);
        return edges.reverse();
      }
      if (!predecessors.has(next)) predecessors.set(next, [node, edge]);
    }
  }
  return undefined;
}

/**
 * Returns the strongly connected components that contain a cycle, by Tarjan's algorithm. A single node qualifies only
 * if it has a self-loop.
 */
export function findCyclicComponents<T>(nodes: Iterable<T>, getSuccessors: (node: T) => T[]): T[][] {
  const order = new Map<T, number>();
  const stack: T[] = [];
  const components: T[][] = [];
  const enterNode = (node: T) => {
    order.set(node, order.size);
    return { node, next: getSuccessors(node), cursor: 0, lowLink: order.size - 1, depth: stack.push(node) - 1 };
  };
  for (const root of nodes) {
    const path = order.has(root) ? [] : [enterNode(root)];
    for (let frame = path.at(-1); frame; frame = path.at(-1)) {
      if (frame.cursor < frame.next.length) {
        const next = frame.next[frame.cursor++]!;
        if (order.has(next)) frame.lowLink = Math.min(frame.lowLink, order.get(next)!);
        else path.push(enterNode(next));
        continue;
      }
      path.pop();
      if (frame.lowLink < order.get(frame.node)!) {
        path.at(-1)!.lowLink = Math.min(path.at(-1)!.lowLink, frame.lowLink);
        continue;
      }
      const component = stack.splice(frame.depth);
      for (const node of component) order.set(node, Number.POSITIVE_INFINITY);
      if (component.length > 1 || frame.next.includes(frame.node)) components.push(component);
    }
  }
  return components;
}
