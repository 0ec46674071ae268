/** The map view: one directory's entries and the dependencies between them. */
import { useMemo, useState } from 'preact/hooks';
import { Breadcrumbs, Card, Empty, getFileHref, Heading, Rows, Score } from '../components.js';
import { computeMeanScore, countLines, formatCount, getScoreClass } from '../data.js';
import { findMainDirectory, listDirectoryFiles, type TreeEntry } from '../directory-tree.js';
import {
  BOX_HEIGHT,
  computeLayout,
  formatArrowPath,
  type LayoutEdge,
  type LayoutNode,
  MAP_WIDTH,
  truncateName,
} from '../map-layout.js';
import { buildHref, type RouteOptions } from '../route.js';

const getDirectoryHref = (directoryPath: string) => buildHref('map', { at: directoryPath });
const getEntryHref = (entry: TreeEntry) => (entry.isDirectory ? getDirectoryHref(entry.path) : getFileHref(entry));
const formatSize = ({ isDirectory, files }: TreeEntry) =>
  isDirectory ? formatCount(files.length, 'file') : formatCount(countLines(files), 'line');

function Details({ box, arrows }: { box: LayoutNode; arrows: LayoutEdge[] }) {
  const renderEndpoints = (near: 'from' | 'to', far: 'from' | 'to') => (
    <Rows items={arrows.filter((arrow) => arrow[near] === box)} initialCount={7}>
      {(arrow) => (
        <>
          <a href={getEntryHref(arrow[far])}>{arrow[far].name}</a> <small>{arrow.count}</small>
        </>
      )}
    </Rows>
  );
  return (
    <Card title={box.name} note={formatCount(countLines(box.files), 'line')}>
      {!box.isDirectory && <p class="quiet">{box.files[0]!.purpose}</p>}
      <p>
        Maintainability <Score value={computeMeanScore(box.files, 'maintainability')} />
      </p>
      <h3>Uses</h3>
      {renderEndpoints('from', 'to')}
      <h3>Used by</h3>
      {renderEndpoints('to', 'from')}
    </Card>
  );
}

function DirectoryGraph({ directory }: { directory: string }) {
  const { boxes, arrows, largest, others, height } = useMemo(() => computeLayout(directory), [directory]);
  const [hovered, setHovered] = useState<LayoutNode | undefined>(undefined);
  const [selected, setSelected] = useState(largest);
  const hoveredArrows = arrows.filter(({ from, to }) => from === hovered || to === hovered);
  const visibleArrows = hovered ? hoveredArrows : arrows.filter(({ isPrimary }) => isPrimary);
  const createEnterHandler = (box: LayoutNode) => () => [setHovered, setSelected].map((set) => set(box));
  const handleLeave = () => setHovered(undefined);
  return (
    <div class="split">
      <section class="card map">
        <svg viewBox={`0 0 ${MAP_WIDTH} ${height}`} aria-label="Dependencies">
          <marker
            id="head"
            viewBox="0 0 8 8"
            refX="7"
            refY="4"
            markerWidth="9"
            markerHeight="9"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path d="M0,0 8,4 0,8z" />
          </marker>
          {visibleArrows.map((arrow) => (
            <path
              key={`${arrow.from.path} ${arrow.to.path}`}
              class={`arrow ${arrow.isBackEdge ? 'against' : ''} ${hovered ? 'lit' : ''}`}
              d={formatArrowPath(arrow)}
              stroke-width={1 + Math.log2(arrow.count) / 3}
              marker-end="url(#head)"
            />
          ))}
          {boxes.map((box) => {
            const isFaded = hovered && !hoveredArrows.some(({ from, to }) => from === box || to === box);
            return (
              <a
                key={box.path}
                href={getEntryHref(box)}
                class={`box ${isFaded ? 'faded' : ''}`}
                onMouseEnter={createEnterHandler(box)}
                onFocus={createEnterHandler(box)}
                onMouseLeave={handleLeave}
                onBlur={handleLeave}
              >
                <g transform={`translate(${box.x - box.width / 2} ${box.y - BOX_HEIGHT / 2})`}>
                  <rect class={box.isDirectory ? 'directory' : ''} width={box.width} height={BOX_HEIGHT} rx="8" />
                  <circle
                    class={getScoreClass(computeMeanScore(box.files, 'maintainability'))}
                    cx="16"
                    cy="32"
                    r="4.5"
                  />
                  <text x="11" y="19">
                    {truncateName(box.name)}
                  </text>
                  <text x="26" y="36" class="quiet">
                    {formatSize(box)}
                  </text>
                </g>
              </a>
            );
          })}
        </svg>
        <small>
          {arrows.filter(({ isPrimary }) => isPrimary).length} of {formatCount(arrows.length, 'arrow')} shown. Hover
          over a box to show all of its arrows. Dashed arrows close a cycle. Dots show maintainability.
        </small>
      </section>
      <aside>
        <Details box={selected} arrows={arrows} />
        {others.length > 0 && (
          <Card title="Not shown" note="too small to draw">
            <Rows items={others} initialCount={8}>
              {(entry) => (
                <>
                  <a href={getEntryHref(entry)}>{entry.name}</a> <small>{formatSize(entry)}</small>
                </>
              )}
            </Rows>
          </Card>
        )}
      </aside>
    </div>
  );
}

export function DirectoryMap({ at: directoryPath = findMainDirectory() }: RouteOptions) {
  return (
    <>
      <Heading title="Map" note="Arrows point to dependencies. Click a directory to open it.">
        <Breadcrumbs directory={directoryPath} to={getDirectoryHref} />
      </Heading>
      {listDirectoryFiles(directoryPath).length > 0 ? (
        <DirectoryGraph key={directoryPath} directory={directoryPath} />
      ) : (
        <Empty>No source files in this directory.</Empty>
      )}
    </>
  );
}
