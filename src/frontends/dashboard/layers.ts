/** Layered graph layout: assigns items to rows, with dependencies below their dependents except within cycles. */

/** Returns the weight of the edge from `source` to `target`, or 0 if there is none. */
type EdgeWeight<T> = (source: T, target: T) => number;

/** The target number of rows. Items of a longer dependency chain share rows, so that the graph fits on a screen. */
const TARGET_ROW_COUNT = 9;
const PASS_COUNT = 6;

const sumBy = <T>(items: T[], getValue: (item: T) => number) => items.reduce((sum, item) => sum + getValue(item), 0);

/** Moves each item to the position that minimizes the weight of backward edges. */
function sortItemsByDependency<T>(items: T[], getWeight: EdgeWeight<T>): T[] {
  const getNetWeight = (item: T, other: T) => getWeight(item, other) - getWeight(other, item);
  const order = items.toSorted((a, b) => sumBy(items, (other) => getNetWeight(b, other) - getNetWeight(a, other)));
  for (let pass = 0; pass < PASS_COUNT; pass++) {
    for (const item of items) {
      const from = order.indexOf(item);
      order.splice(from, 1);
      const costs = [0];
      for (const other of order) costs.push(costs.at(-1)! + getNetWeight(item, other));
      const minCost = Math.min(...costs);
      order.splice(costs[from] === minCost ? from : costs.indexOf(minCost), 0, item);
    }
  }
  return order;
}

/** `fitsInRow` tests whether items can share a row. The returned `order` is the linear order that the rows follow. */
export function assignLayers<T>(
  items: T[],
  getWeight: EdgeWeight<T>,
  fitsInRow: (row: T[]) => boolean,
): { rows: T[][]; order: T[] } {
  const order = sortItemsByDependency(items, getWeight);
  const minRowSize = Math.ceil(items.length / TARGET_ROW_COUNT);
  // An item that depends on over 70% of the items is assigned a separate row, for legibility.
  const isHub = (item: T) => sumBy(items, (other) => Math.sign(getWeight(item, other))) > 0.7 * items.length;
  const rows: T[][] = [];
  for (
    let remaining = order;
    remaining.length > 0;
    remaining = remaining.filter((item) => !rows.at(-1)!.includes(item))
  ) {
    const ready = remaining.filter((item, index) =>
      remaining.slice(0, index).every((source) => getWeight(source, item) === 0),
    );
    const row: T[] = [];
    for (const item of new Set([...ready, ...remaining])) {
      const mayFill = row.length < minRowSize && ![...row, item].some(isHub);
      if (row.length === 0 || ((ready.includes(item) || mayFill) && fitsInRow([...row, item]))) row.push(item);
      else if (!mayFill && !ready.includes(item)) break;
    }
    rows.push(row);
  }
  // Barycenter heuristic: moving each item toward its neighbors removes most edge crossings.
  const getPosition = (item: T) =>
    rows.flatMap((row) => (row.includes(item) ? row.indexOf(item) - (row.length - 1) / 2 : []))[0]!;
  for (let pass = 0; pass < PASS_COUNT; pass++) {
    for (const row of rows) {
      const barycenters = new Map(
        row.map((item) => {
          const getUndirectedWeight = (other: T) => getWeight(item, other) + getWeight(other, item);
          return [
            item,
            sumBy(items, (other) => getUndirectedWeight(other) * getPosition(other)) /
              (sumBy(items, getUndirectedWeight) || 1),
          ];
        }),
      );
      row.sort((a, b) => barycenters.get(a)! - barycenters.get(b)!);
    }
  }
  return { rows, order };
}
