/** Sorting, grouping and memoization helpers whose results are the same on every machine. */

/** Compares by UTF-16 code unit, independently of the locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function sortBy<T>(items: Iterable<T>, getKey: (item: T) => string): T[] {
  const keyed = Array.from(items, (item) => ({ item, key: getKey(item) }));
  return keyed.sort((a, b) => compareText(a.key, b.key)).map(({ item }) => item);
}

export function deduplicateItems<T>(items: Iterable<T>): T[] {
  return Array.isArray(items) && items.length < 2 ? items.slice() : [...new Set(items)];
}

export function getOrAdd<K, V>(map: Map<K, V>, key: K, create: (key: K) => V): V {
  let value = map.get(key);
  if (value === undefined && !map.has(key)) {
    value = create(key);
    map.set(key, value);
  }
  return value as V;
}

export function appendValueToGroup<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const values = map.get(key);
  if (values) values.push(value);
  else map.set(key, [value]);
}

export function groupBy<K, V>(items: Iterable<V>, getKey: (item: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const item of items) appendValueToGroup(groups, getKey(item), item);
  return groups;
}

/** Caches the result of `compute` for each key. */
export function memoize<K, V>(compute: (key: K) => V): (key: K) => V {
  const results = new Map<K, V>();
  return (key) => getOrAdd(results, key, compute);
}

/** Caches the result of `compute` in a WeakMap, so that it is garbage-collected with its key. */
export function memoizeWeak<Owner extends object, V>(compute: (owner: Owner) => V): (owner: Owner) => V {
  const results = new WeakMap<Owner, V>();
  return (owner) => {
    if (!results.has(owner)) results.set(owner, compute(owner));
    return results.get(owner) as V;
  };
}

/** Returns `numbers` if its length is at least `length`, or else a copy with a larger capacity. */
export function ensureCapacity(numbers: Int32Array, length: number): Int32Array {
  if (length <= numbers.length) return numbers;
  const grown = new Int32Array(length * 2);
  grown.set(numbers);
  return grown;
}
