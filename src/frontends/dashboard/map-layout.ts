/** Computes the node and edge layout for the entries of one directory. */
import { groupBy } from '../../util/collections.js';
import { countLines, data } from './data.js';
import { listDirectoryFiles, listEntries, type TreeEntry } from './directory-tree.js';
import { assignLayers } from './layers.js';

/** A positioned tree entry. `x` and `y` are the coordinates of its center. */
export interface LayoutNode extends TreeEntry {
  x: number;
  y: number;
  width: number;
}

export interface LayoutEdge {
  from: LayoutNode;
  to: LayoutNode;
  /** The number of file-to-file dependencies that the edge represents. */
  count: number;
  /** Whether the edge closes a cycle. */
  isBackEdge: boolean;
  /** Whether the edge is drawn initially. Other edges are drawn on hover or focus. */
  isPrimary: boolean;
}

export const [MAP_WIDTH, BOX_HEIGHT] = [920, 44];
const [ROW_HEIGHT, MIN_GAP, MAX_GAP] = [82, 14, 110];
const MAX_BOXES = 40;
/**
 * The maximum edge count at which all edges are drawn. Above this count, only primary edges are drawn, for legibility.
 */
const MAX_UNFILTERED_ARROWS = 20;
const MAX_NAME_LENGTH = 24;

export const truncateName = (name: string) =>
  name.length > MAX_NAME_LENGTH ? `…${name.slice(1 - MAX_NAME_LENGTH)}` : name;

const getRowWidth = (row: LayoutNode[], gap: number) => row.reduce((sum, { width }) => sum + width + gap, -gap);

function createDependencyCounter(boxes: LayoutNode[]): (from: LayoutNode, to: LayoutNode) => number {
  const boxesByFile = new Map(boxes.flatMap((box) => box.files.map((file) => [file, box])));
  const listDependencies = ({ files }: LayoutNode) =>
    files.flatMap(({ uses }) => uses.map((index) => boxesByFile.get(data.files[index]!)));
  const dependenciesByBox = new Map(boxes.map((box) => [box, groupBy(listDependencies(box), (other) => other)]));
  return (from, to) => (from === to ? 0 : (dependenciesByBox.get(from)!.get(to)?.length ?? 0));
}

function positionNodes(rows: LayoutNode[][]): void {
  for (const [depth, row] of rows.entries()) {
    const gap = Math.min(MAX_GAP, (MAP_WIDTH - getRowWidth(row, 0)) / row.length);
    let left = (MAP_WIDTH - getRowWidth(row, gap)) / 2;
    for (const box of row) {
      Object.assign(box, { x: left + box.width / 2, y: (depth + 0.5) * ROW_HEIGHT });
      left += box.width + gap;
    }
  }
}

/**
 * Marks the highest-priority incoming and outgoing edge of each box as primary. Short edges with a high `count` have
 * the highest priority.
 */
function markPrimaryArrows(boxes: LayoutNode[], arrows: LayoutEdge[]): void {
  const getPriority = ({ from, to, count }: LayoutEdge) =>
    Math.sqrt(count) / (to.y > from.y ? ((to.y - from.y) / ROW_HEIGHT) ** 2 : 8);
  const ranked = arrows.toSorted((a, b) => getPriority(b) - getPriority(a));
  const primaryArrows = boxes.flatMap((box) => [
    ranked.find(({ from }) => from === box),
    ranked.find(({ to }) => to === box),
  ]);
  for (const arrow of arrows) arrow.isPrimary = arrows.length <= MAX_UNFILTERED_ARROWS || primaryArrows.includes(arrow);
}

export function computeLayout(directory: string) {
  const entries = listEntries(directory, listDirectoryFiles(directory)).sort(
    (a, b) => countLines(b.files) - countLines(a.files),
  );
  const boxes = entries.slice(0, MAX_BOXES).map((entry): LayoutNode => {
    return { ...entry, x: 0, y: 0, width: Math.max(100, 26 + 8.2 * truncateName(entry.name).length) };
  });
  const countDependencies = createDependencyCounter(boxes);
  const isLinked = (box: LayoutNode) =>
    boxes.some((other) => countDependencies(box, other) + countDependencies(other, box) > 0);
  const isRowWithinMapWidth = (row: LayoutNode[]) => getRowWidth(row, MIN_GAP) < MAP_WIDTH - MIN_GAP;
  const { rows, order } = assignLayers(boxes.filter(isLinked), countDependencies, isRowWithinMapWidth);
  rows.push(
    ...assignLayers(
      boxes.filter((box) => !isLinked(box)),
      countDependencies,
      isRowWithinMapWidth,
    ).rows,
  );
  positionNodes(rows);
  const arrows = order
    .flatMap((from, rank) =>
      order.map((to, other) => ({
        from,
        to,
        count: countDependencies(from, to),
        isBackEdge: other < rank,
        isPrimary: false,
      })),
    )
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
  markPrimaryArrows(boxes, arrows);
  return {
    boxes: rows.flat(),
    largest: boxes[0]!,
    arrows,
    others: entries.slice(MAX_BOXES),
    height: rows.length * ROW_HEIGHT,
  };
}

/** Returns the SVG path of a curve between the nearest sides of the boxes `from` and `to`. */
export function formatArrowPath({ from, to }: LayoutEdge): string {
  const [exitSide, entrySide] = to.y === from.y ? [1, 1] : to.y > from.y ? [1, -1] : [-1, 1];
  const skew = Math.tanh((to.x - from.x) / 300) * 0.4;
  const [x0, x1] = [from.x + skew * from.width + 5 * exitSide, to.x - skew * to.width + 5 * exitSide];
  const [y0, y1] = [from.y + (exitSide * BOX_HEIGHT) / 2, to.y + (entrySide * BOX_HEIGHT) / 2];
  const controlOffset = Math.max(24, Math.abs(y1 - y0) / 2);
  return `M${x0},${y0} C${x0},${y0 + controlOffset * exitSide} ${x1 - 40 * skew},${y1 + controlOffset * entrySide} ${x1},${y1}`;
}
