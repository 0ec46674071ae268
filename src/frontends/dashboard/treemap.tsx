/** A treemap of a directory's files: area represents line count, and color represents a score. */
import { hierarchy, treemap } from 'd3-hierarchy';
import type { DashboardHealthCategory } from '../../workflows/dashboard/model.js';
import { getFileHref } from './components.js';
import { formatCount, getScoreClass } from './data.js';
import { listDirectoryFiles, listEntries, type TreeEntry } from './directory-tree.js';
import { buildHref } from './route.js';

const WIDTH = 1000;
const LABEL_HEIGHT = 18;
/**
 * The minimum area of a cell in the tab order, to avoid thousands of tab stops. Smaller cells are accessible by opening
 * their directory.
 */
const MIN_FOCUSABLE_AREA = 4000;

export function Treemap({
  directory,
  dimension,
  height,
}: {
  directory: string;
  dimension: DashboardHealthCategory;
  height: number;
}) {
  const root = hierarchy<TreeEntry>(
    { path: directory, name: '', files: listDirectoryFiles(directory), isDirectory: true },
    (entry) => (entry.isDirectory ? listEntries(entry.path, entry.files) : undefined),
  )
    .sum(({ isDirectory, files }) => (isDirectory ? 0 : files[0]!.lines))
    .sort((a, b) => b.value! - a.value!);
  type TreemapCell = { depth: number; x0: number; x1: number; y0: number; y1: number };
  const hasLabel = ({ depth, x0, x1, y0, y1 }: TreemapCell) => depth > 0 && depth < 3 && x1 - x0 > 48 && y1 - y0 > 44;
  const cells = treemap<TreeEntry>()
    .size([WIDTH, height])
    .paddingInner(({ depth }) => (depth === 0 ? 4 : 1))
    .paddingTop((cell) => (hasLabel(cell) ? LABEL_HEIGHT : 0))(root)
    .descendants()
    .filter((cell) => (cell.data.isDirectory ? hasLabel(cell) : cell.x1 - cell.x0 >= 1 && cell.y1 - cell.y0 >= 1));
  const formatPercent = (value: number, total: number) => `${(100 * value) / total}%`;
  return (
    <div class="treemap" style={{ aspectRatio: `${WIDTH} / ${height}` }}>
      {cells.map(({ data: entry, x0, x1, y0, y1 }) => {
        const {
          path,
          name,
          isDirectory,
          files: [file],
        } = entry;
        const [cellWidth, cellHeight] = [x1 - x0, isDirectory ? LABEL_HEIGHT : y1 - y0];
        const style = {
          left: formatPercent(x0, WIDTH),
          top: formatPercent(y0, height),
          width: formatPercent(cellWidth, WIDTH),
          height: formatPercent(cellHeight, height),
        };
        const score = file!.scores[dimension];
        return (
          <a
            key={path}
            style={style}
            class={isDirectory ? 'label' : getScoreClass(score)}
            href={isDirectory ? buildHref('health', { at: path, by: dimension }) : getFileHref(entry)}
            title={isDirectory ? path : `${path}: ${score ?? 'unknown'}, ${formatCount(file!.lines, 'line')}`}
            tabIndex={isDirectory || cellWidth * cellHeight > MIN_FOCUSABLE_AREA ? 0 : -1}
          >
            {cellWidth > 44 && cellHeight >= LABEL_HEIGHT && <span>{name}</span>}
          </a>
        );
      })}
    </div>
  );
}

export const Legend = () => (
  <p class="legend">
    {[0, 20, 40, 60, 80, null].map((score) => (
      <small key={score}>
        <i class={getScoreClass(score)} /> {score === null ? 'unknown' : `${score}–${score === 80 ? 100 : score + 19}`}
      </small>
    ))}
  </p>
);
