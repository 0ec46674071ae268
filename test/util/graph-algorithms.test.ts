import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findCyclicComponents } from '../../src/util/graph-algorithms.js';

test('two nodes are in the same component if and only if they are mutually reachable', () => {
  const graphs = fc.array(fc.array(fc.nat(7), { maxLength: 2 }), { minLength: 8, maxLength: 8 });
  const property = fc.property(graphs, (edges) => {
    const reachableSets = edges.map((next) => new Set(next));
    for (const reached of reachableSets) for (const node of reached) for (const next of edges[node]) reached.add(next);
    const components = findCyclicComponents(edges.keys(), (node) => edges[node]);
    for (const node of edges.keys()) {
      const mutuallyReachable = [...edges.keys()].filter(
        (other) => reachableSets[node].has(other) && reachableSets[other].has(node),
      );
      expect(components.find((component) => component.includes(node))?.toSorted() ?? []).toEqual(mutuallyReachable);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
