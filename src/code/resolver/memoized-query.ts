/** Declares computations that are memoized per definition. */
import type { Definition } from '../graph/source-file.js';
import type { MemoizedQuery, ResolverContext } from './context.js';

let queryCount = 0;

/** `getCycleFallback` supplies the result when `compute` is re-entered for the same definition. */
export function memoizeQuery<T>(
  compute: MemoizedQuery<T>['compute'],
  getCycleFallback: MemoizedQuery<T>['getCycleFallback'],
): (context: ResolverContext, definition: Definition) => T {
  const query = { id: queryCount++, compute, getCycleFallback };
  return (context, definition) => context.getMemoized(query, definition);
}

export const createEmptyList = (): never[] => [];
