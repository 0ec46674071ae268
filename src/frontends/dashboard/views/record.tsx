/** The detail view of one record. */

import { Badge, Card, Empty, FileLink, Heading, RecordRow, Rows, renderMarkdown } from '../components.js';
import { getFiles, recordsByPath } from '../data.js';
import type { RouteOptions } from '../route.js';

export function RecordPage({ path = '' }: RouteOptions) {
  const record = recordsByPath.get(path);
  if (!record) return <Empty>Record not found.</Empty>;
  const { id, title, type, status, tags, alert, body, facts, scope, relations, files } = record;
  const details = [['Id', id], ['File', path], ['Scope', scope.join(', ')], ...facts].filter(([, value]) => value);
  return (
    <>
      <Heading
        title={title}
        note={
          <span class="tags">
            {[type, status, ...tags].map((label) => (
              <Badge key={label}>{label}</Badge>
            ))}
          </span>
        }
      />
      <div class="split">
        <article class="card prose">
          {alert && <p class="alert">{alert}</p>}
          {body.length > 0 ? renderMarkdown(body) : <Empty>This record has no body.</Empty>}
        </article>
        <aside>
          <Card title="Details">
            <Rows items={details}>
              {([name, value]) => (
                <span class="stacked wrapped">
                  <small>{name}</small> {value}
                </span>
              )}
            </Rows>
          </Card>
          {relations.length > 0 && (
            <Card title="Related">
              <Rows items={relations.filter(([, other]) => recordsByPath.has(other))}>
                {([kind, other]) => (
                  <>
                    <small>{kind.replace(/[A-Z]/, (letter) => ` ${letter.toLowerCase()}`)}</small>{' '}
                    <RecordRow record={recordsByPath.get(other)!} />
                  </>
                )}
              </Rows>
            </Card>
          )}
          {files.length > 0 && (
            <Card title="Source files" note={files.length}>
              <Rows items={getFiles(files)}>{(file) => <FileLink file={file} />}</Rows>
            </Card>
          )}
        </aside>
      </div>
    </>
  );
}
