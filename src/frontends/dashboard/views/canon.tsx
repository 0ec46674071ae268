/** The canon view: each active record, with the records that it supersedes. */
import type { RecordViewModel } from '../../../workflows/dashboard/model.js';
import { Empty, Heading, RecordRow, Rows } from '../components.js';
import { isRetired, listRecords, listRelatedRecords } from '../data.js';
import { RecordCard } from '../record-card.js';

const TYPES = {
  roadmap: 'Roadmaps',
  requirement: 'Requirements',
  decision: 'Decisions',
  design: 'Designs',
  prompt: 'Prompts',
};

/** Returns the supersession chain that ends with `record`, in chronological order. */
function listSupersessionChain(record: RecordViewModel): RecordViewModel[] {
  const chain = new Set([record]);
  for (const current of chain) for (const older of listRelatedRecords(current, 'supersedes')) chain.add(older);
  return [...chain].reverse();
}

function CanonRecordEntry({ record }: { record: RecordViewModel }) {
  const links = [
    ...listSupersessionChain(record)
      .slice(0, -1)
      .reverse()
      .map((other) => ['replaces', other] as const),
    ...listRelatedRecords(record, 'implements').map((other) => ['implements', other] as const),
    ...listRelatedRecords(record, 'amends').map((other) => ['amends', other] as const),
  ];
  return (
    <div class="chain">
      <RecordCard record={record} />
      {links.length > 0 && (
        <Rows items={links}>
          {([verb, other]) => (
            <>
              <small>{verb}</small> <RecordRow record={other} />
            </>
          )}
        </Rows>
      )}
    </div>
  );
}

export function Canon() {
  const allRecords = listRecords('canon');
  const activeRecords = allRecords.filter((record) => !isRetired(record));
  const chained = new Set(activeRecords.flatMap(listSupersessionChain));
  const groups = [
    ...Object.entries(TYPES).map(([groupType, title]) => ({
      title,
      records: activeRecords.filter(({ type }) => type === groupType),
    })),
    { title: 'Inactive', records: allRecords.filter((record) => !chained.has(record)) },
  ];
  return (
    <>
      <Heading title="Canon" note="Canon records by type, with the records that each supersedes or implements." />
      {allRecords.length === 0 && (
        <Empty command='ctx canon new decision "Title"'>No canon records. Create one with</Empty>
      )}
      {groups
        .filter(({ records }) => records.length > 0)
        .map(({ title, records }) => (
          <section key={title}>
            <h2>
              {title} <small>{records.length}</small>
            </h2>
            <div class="grid">
              {records.map((record) => (
                <CanonRecordEntry key={record.path} record={record} />
              ))}
            </div>
          </section>
        ))}
    </>
  );
}
