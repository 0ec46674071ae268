/** A record's summary card, for lists and the task board. */
import type { MarkdownNode, RecordViewModel } from '../../workflows/dashboard/model.js';
import { Badge, getPlainText, getRecordHref, Meter } from './components.js';
import { isRetired, listRelatedRecords } from './data.js';

const MAIN_HEADING = /^(decision|requirements|design|outcomes|instructions)/i;

function extractSummary(body: MarkdownNode[]): string {
  const isHeading = (node: MarkdownNode) => typeof node !== 'string' && node.tag === 'h3';
  const mainHeadingIndex = body.findIndex((node) => isHeading(node) && MAIN_HEADING.test(getPlainText([node])));
  return getPlainText(
    body
      .slice(mainHeadingIndex + 1)
      .filter((node) => !isHeading(node))
      .slice(0, 1),
  );
}

export function RecordCard({ record }: { record: RecordViewModel }) {
  const { kind, title, type, status, alert, scope, progress, facts, body } = record;
  const assignees = kind === 'task' && facts.find(([name]) => name === 'By')?.[1];
  const [[parent], prerequisites] = [listRelatedRecords(record, 'partOf'), listRelatedRecords(record, 'waitsFor')];
  return (
    <a class={`card record ${isRetired(record) ? 'retired' : ''}`} href={getRecordHref(record)}>
      <strong>{title}</strong>
      {extractSummary(body) && <span class="summary">{extractSummary(body)}</span>}
      {alert && <small class="alert">{alert}</small>}
      {prerequisites.length > 0 && <small>Depends on {prerequisites.map((task) => task.title).join('; ')}</small>}
      {progress && (
        <small>
          <Meter fraction={progress.closed / (progress.children || 1)} /> {progress.closed} of {progress.children}{' '}
          closed
        </small>
      )}
      <span class="tags">
        {type !== 'task' && <Badge>{type}</Badge>}
        {(kind === 'canon' || isRetired(record) || progress) && <Badge>{status}</Badge>}
        {assignees && <Badge>{assignees}</Badge>}
        {parent ? <small>{parent.title}</small> : scope[0] && <code>{scope[0]}</code>}
      </span>
    </a>
  );
}
