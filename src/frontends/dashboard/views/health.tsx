/** The health view: a treemap of one score, the lowest-scoring files and the most frequent findings. */
import { groupBy } from '../../../util/collections.js';
import type { DashboardHealthCategory } from '../../../workflows/dashboard/model.js';
import { Breadcrumbs, Card, Choices, Empty, FileLink, Heading, Rows, Score } from '../components.js';
import { computeMeanScore, DIMENSIONS, formatNumber } from '../data.js';
import { findMainDirectory, listDirectoryFiles } from '../directory-tree.js';
import { buildHref, type RouteOptions } from '../route.js';
import { Legend, Treemap } from '../treemap.js';

export function Health({ at: directoryPath = findMainDirectory(), by: requestedDimension = '' }: RouteOptions) {
  const dimension = Object.hasOwn(DIMENSIONS, requestedDimension)
    ? (requestedDimension as DashboardHealthCategory)
    : 'maintainability';
  const files = listDirectoryFiles(directoryPath);
  const lowestScoringFiles = files
    .filter(({ scores }) => (scores[dimension] ?? 100) < 100)
    .sort((a, b) => a.scores[dimension]! - b.scores[dimension]!);
  const findings = [
    ...groupBy(
      files.flatMap((file) => file.findings),
      ({ label }) => label,
    ),
  ].sort((a, b) => b[1].length - a[1].length);
  return (
    <>
      <Heading
        title="Health"
        note="Area is proportional to lines of code, and 100 is the best score. Click a directory name to zoom in."
      >
        <Choices
          label="Score"
          options={DIMENSIONS}
          selected={dimension}
          to={(other) => buildHref('health', { at: directoryPath, by: other })}
        />
      </Heading>
      <div class="split">
        <section class="card">
          <div class="heading">
            <Breadcrumbs
              directory={directoryPath}
              to={(directory) => buildHref('health', { at: directory, by: dimension })}
            />
            <span>
              {DIMENSIONS[dimension]} <Score value={computeMeanScore(files, dimension)} />
            </span>
          </div>
          {files.length > 0 ? (
            <Treemap directory={directoryPath} dimension={dimension} height={620} />
          ) : (
            <Empty>No source files in this directory.</Empty>
          )}
          <Legend />
        </section>
        <aside>
          <Card title="Lowest scores">
            <Rows items={lowestScoringFiles.slice(0, 100)} initialCount={9}>
              {(file) => (
                <>
                  <FileLink file={file} /> <Score value={file.scores[dimension]} />
                </>
              )}
            </Rows>
          </Card>
          <Card title="Findings">
            <Rows items={findings} initialCount={7}>
              {([label, occurrences]) => (
                <>
                  <span title={occurrences[0]!.fix}>{label}</span> <small>{formatNumber(occurrences.length)}</small>
                </>
              )}
            </Rows>
          </Card>
        </aside>
      </div>
    </>
  );
}
