/** The hotspots view: complex files that change frequently. */
import type { FileData } from '../../../workflows/dashboard/model.js';
import { Card, Empty, FileLink, getFileHref, Heading, Meter, Score } from '../components.js';
import { data, formatNumber, getFiles, getScoreClass } from '../data.js';
import { Legend } from '../treemap.js';

const [WIDTH, HEIGHT, MARGIN] = [520, 520, 46];
const [MAX_PLOTTED, MAX_LISTED, MAX_NUMBERED] = [300, 20, 10];

export const getHotspotScore = ({ churn, complexity }: FileData): number => churn * complexity;

/**
 * Creates an axis with rounded tick values and a square-root scale, which increases the resolution for small `values`.
 */
function createAxis(values: number[], from: number, to: number) {
  const maxValue = 1.08 * Math.max(...values, 1);
  const tickCandidates = [1, 2, 5].flatMap((digit) => [0, 1, 2, 3, 4].map((power) => digit * 10 ** power));
  return {
    toCoordinate: (value: number) => from + (to - from) * Math.sqrt(value / maxValue),
    ticks: tickCandidates.filter((tick) => tick <= maxValue && tick > maxValue / 100),
  };
}

function Plot({ files }: { files: FileData[] }) {
  const x = createAxis(
    files.map(({ churn }) => churn),
    MARGIN,
    WIDTH - 12,
  );
  const y = createAxis(
    files.map(({ complexity }) => complexity),
    HEIGHT - MARGIN,
    12,
  );
  return (
    <svg class="plot" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} aria-label="Complexity vs. recent commits">
      {x.ticks.map((tick) => (
        <g key={tick} transform={`translate(${x.toCoordinate(tick)})`}>
          <line y1="8" y2={HEIGHT - MARGIN} />
          <text y={HEIGHT - MARGIN + 16}>{tick}</text>
        </g>
      ))}
      {y.ticks.map((tick) => (
        <g key={tick} transform={`translate(0 ${y.toCoordinate(tick)})`}>
          <line x1={MARGIN} x2={WIDTH - 8} />
          <text x={MARGIN - 14} y="4">
            {tick}
          </text>
        </g>
      ))}
      <text x={WIDTH / 2} y={HEIGHT - 8}>
        Recent commits
      </text>
      <text transform={`translate(10 ${HEIGHT / 2}) rotate(-90)`}>Complexity</text>
      {files
        .map((file, rank) => (
          <a key={file.path} href={getFileHref(file)} tabIndex={-1}>
            <title>{file.path}</title>
            <g transform={`translate(${x.toCoordinate(file.churn)} ${y.toCoordinate(file.complexity)})`}>
              <circle class={getScoreClass(file.scores.maintainability)} r={rank < MAX_NUMBERED ? 11 : 5} />
              {rank < MAX_NUMBERED && (
                <text class="rank" y="4">
                  {rank + 1}
                </text>
              )}
            </g>
          </a>
        ))
        .reverse()}
    </svg>
  );
}

const Table = ({ files }: { files: FileData[] }) => (
  <table>
    <thead>
      <tr>
        {['#', 'File', 'Score', 'Commits', 'Complexity', 'Maintainability'].map((name) => (
          <th key={name}>{name}</th>
        ))}
      </tr>
    </thead>
    <tbody>
      {files.map((file, rank) => (
        <tr key={file.path}>
          <td>{rank + 1}</td>
          <td>
            <FileLink file={file} />
          </td>
          <td>
            <Meter fraction={getHotspotScore(file) / getHotspotScore(files[0]!)} />
          </td>
          <td>{formatNumber(file.commits)}</td>
          <td>{formatNumber(file.complexity)}</td>
          <td>
            <Score value={file.scores.maintainability} />
          </td>
        </tr>
      ))}
    </tbody>
  </table>
);

export function Hotspots() {
  const files = getFiles(data.hotspots);
  return (
    <>
      <Heading
        title="Hotspots"
        note="The score is complexity multiplied by recent commits. Commits are weighted with a half-life of 180 days."
      />
      {files.length === 0 ? (
        <Empty>No source file has both commits and functions.</Empty>
      ) : (
        <div class="split plotted">
          <Card title="Complexity vs. churn" note="coloured by maintainability">
            <Plot files={files.slice(0, MAX_PLOTTED)} />
            <Legend />
          </Card>
          <Card title="Top hotspots">
            <Table files={files.slice(0, MAX_LISTED)} />
          </Card>
        </div>
      )}
    </>
  );
}
