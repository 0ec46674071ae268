/** The overview: size, scores, activity and alerts. */
import type { DashboardHealthCategory } from '../../../workflows/dashboard/model.js';
import { Card, Empty, FileLink, getFileHref, getRecordHref, Heading, Meter, Rows, Tile } from '../components.js';
import {
  computeMeanScore,
  countLines,
  DIMENSIONS,
  data,
  formatCount,
  formatNumber,
  getFiles,
  isRetired,
  listRecords,
} from '../data.js';
import { findMainDirectory, getBaseName } from '../directory-tree.js';
import { buildHref } from '../route.js';
import { Legend, Treemap } from '../treemap.js';
import { getHotspotScore } from './hotspots.js';

function Activity() {
  const maxCommits = Math.max(...data.weeks.map(({ commits }) => commits), 1);
  if (data.weeks.length === 0) return <Empty>No git history.</Empty>;
  return (
    <>
      <div class="weeks">
        {data.weeks.map(({ day, commits, fixes }) => (
          <div key={day} title={`Week ending ${day}: ${formatCount(commits, 'commit')}, fixes: ${fixes}`}>
            <span class="others" style={{ height: `${(100 * (commits - fixes)) / maxCommits}%` }} />
            <span class="fixes" style={{ height: `${(100 * fixes) / maxCommits}%` }} />
          </div>
        ))}
      </div>
      <p class="legend">
        <small>{data.weeks[0]!.day}</small>
        <small>
          <i class="fixes" /> fixes <i class="others" /> other commits
        </small>
        <small>{data.weeks.at(-1)!.day}</small>
      </p>
    </>
  );
}

function listAlerts(): { to: string; title: string; reason: string }[] {
  return [
    ...data.records.flatMap((record) =>
      record.alert ? [{ to: getRecordHref(record), title: record.title, reason: record.alert }] : [],
    ),
    ...data.cycles.map(getFiles).map((files) => {
      return {
        to: getFileHref(files[0]!),
        title: `Import cycle of ${formatCount(files.length, 'file')}`,
        reason: files
          .slice(0, 4)
          .map(({ path }) => getBaseName(path))
          .join(', '),
      };
    }),
  ];
}

export function Overview() {
  const { files, testFiles, unknown } = data;
  const listActiveRecords = (kind: 'canon' | 'memory' | 'task') =>
    listRecords(kind).filter((record) => !isRetired(record));
  const governed = new Set(
    listActiveRecords('canon').flatMap((record) => (record.status === 'accepted' ? record.files : [])),
  );
  const [topHotspots, alertItems] = [getFiles(data.hotspots.slice(0, 6)), listAlerts()];
  const commits = data.weeks.reduce((sum, week) => sum + week.commits, 0);
  return (
    <>
      <Heading title="Overview" note={data.day && `The latest commit is from ${data.day}.`} />
      <div class="tiles">
        <Tile
          title="Lines of source"
          to={buildHref('map')}
          note={`${formatCount(files.length, 'file')}, ${formatCount(testFiles, 'test file')}`}
        >
          {formatNumber(countLines(files))}
        </Tile>
        {(['defects', 'maintainability'] satisfies DashboardHealthCategory[]).map((dimension) => (
          <Tile
            key={dimension}
            title={DIMENSIONS[dimension]}
            to={buildHref('health', { by: dimension })}
            note="of 100, weighted by lines"
          >
            {computeMeanScore(files, dimension) ?? 'unknown'}
          </Tile>
        ))}
        <Tile
          title="Canon"
          to={buildHref('canon')}
          note={`governs ${Math.round((100 * governed.size) / (files.length || 1))}% of files`}
        >
          {listActiveRecords('canon').length}
        </Tile>
        <Tile
          title="Memories"
          to={buildHref('memory')}
          note={`${listActiveRecords('memory').filter(({ alert }) => alert).length} outdated`}
        >
          {listActiveRecords('memory').length}
        </Tile>
        <Tile
          title="Open tasks"
          to={buildHref('tasks')}
          note={`${listActiveRecords('task').filter(({ alert }) => alert).length} blocked`}
        >
          {listActiveRecords('task').length}
        </Tile>
      </div>
      <div class="split">
        <div>
          <Card title="Maintainability" note={findMainDirectory()}>
            {files.length > 0 ? (
              <Treemap directory={findMainDirectory()} dimension="maintainability" height={370} />
            ) : (
              <Empty>No source files were found.</Empty>
            )}
            <Legend />
          </Card>
          <Card title="Activity" note={`${formatCount(commits, 'commit')} in 52 weeks`}>
            <Activity />
          </Card>
        </div>
        <aside>
          <Card title="Needs attention" note={alertItems.length}>
            <Rows items={alertItems} initialCount={4}>
              {({ to, title, reason }) => (
                <a class="stacked" href={to}>
                  {title} <small>{reason}</small>
                </a>
              )}
            </Rows>
          </Card>
          <Card title="Hotspots">
            <Rows items={topHotspots}>
              {(file) => (
                <>
                  <FileLink file={file} /> <Meter fraction={getHotspotScore(file) / getHotspotScore(topHotspots[0]!)} />
                </>
              )}
            </Rows>
          </Card>
          {unknown.length > 0 && (
            <Card title="Not measured">
              <Rows items={unknown} initialCount={3}>
                {(message) => <small class="wrapped">{message}</small>}
              </Rows>
            </Card>
          )}
        </aside>
      </div>
    </>
  );
}
