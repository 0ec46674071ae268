/** The file view: one source file's scores, findings, records, dependencies and dependents. */
import type { DashboardHealthCategory } from '../../../workflows/dashboard/model.js';
import { Badge, Breadcrumbs, Card, Empty, FileLink, Heading, RecordRow, Rows, Tile } from '../components.js';
import { DIMENSIONS, data, dependentsByFile, formatCount, formatNumber, getFiles, isRetired } from '../data.js';
import { getBaseName } from '../directory-tree.js';
import { buildHref, type RouteOptions } from '../route.js';

export function File({ path = '' }: RouteOptions) {
  const index = data.files.findIndex((other) => other.path === path);
  const file = data.files[index];
  if (!file) return <Empty>File not found.</Empty>;
  const records = data.records.filter((record) => !isRetired(record) && record.files.includes(index));
  const neighbors = { Uses: getFiles(file.uses), 'Used by': dependentsByFile.get(file) ?? [] };
  return (
    <>
      <Heading title={getBaseName(path)} note={file.purpose}>
        <Breadcrumbs directory={path} to={(directoryPath) => buildHref('map', { at: directoryPath })} />
      </Heading>
      <div class="tiles">
        <Tile title="Lines" note={`complexity ${formatNumber(file.complexity)}`}>
          {formatNumber(file.lines)}
        </Tile>
        {Object.entries(DIMENSIONS).map(([dimension, title]) => (
          <Tile key={dimension} title={title} note="of 100">
            {file.scores[dimension as DashboardHealthCategory] ?? 'unknown'}
          </Tile>
        ))}
        <Tile title="Coverage" note="from pinned coverage">
          {file.coverage === null ? 'unknown' : `${file.coverage}%`}
        </Tile>
        <Tile title="Commits" note={`${file.churn.toFixed(1)} weighted by age`}>
          {formatNumber(file.commits)}
        </Tile>
      </div>
      <div class="split">
        <div>
          {records.length > 0 && (
            <Card title="Related records">
              <Rows items={records}>
                {(record) => (
                  <>
                    <small>{record.type}</small> <RecordRow record={record} />
                  </>
                )}
              </Rows>
            </Card>
          )}
          <Card title="Findings" note={file.findings.length}>
            <Rows items={file.findings} initialCount={8}>
              {({ label, line, message, fix }) => (
                <>
                  <span class="stacked wrapped">
                    {message}{' '}
                    <small>
                      {line && `Line ${line}. `}
                      {fix}
                    </small>
                  </span>
                  <Badge>{label}</Badge>
                </>
              )}
            </Rows>
          </Card>
          <Card title="Public definitions" note={file.symbols.length}>
            <Rows items={file.symbols}>
              {([name, kind, line]) => (
                <>
                  <code>{name}</code>{' '}
                  <small>
                    {kind}, line {line}
                  </small>
                </>
              )}
            </Rows>
          </Card>
        </div>
        <aside>
          {Object.entries(neighbors).map(([title, files]) => (
            <Card key={title} title={title} note={files.length}>
              <Rows items={files} initialCount={6}>
                {(other) => <FileLink file={other} />}
              </Rows>
            </Card>
          ))}
          <Card title="Main authors">
            <Rows items={file.authors}>
              {([name, commits]) => (
                <>
                  <span>{name}</span> <small>{formatCount(commits, 'commit')}</small>
                </>
              )}
            </Rows>
          </Card>
        </aside>
      </div>
    </>
  );
}
