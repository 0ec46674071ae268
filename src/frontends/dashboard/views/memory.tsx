/** The memory view: memories and wiki pages, with outdated records first. */

import { Choices, Empty, Heading } from '../components.js';
import { isRetired, listRecords } from '../data.js';
import { RecordCard } from '../record-card.js';
import { buildHref, type RouteOptions } from '../route.js';

export function Memory({ type: selectedType = '' }: RouteOptions) {
  const allRecords = [...listRecords('memory'), ...listRecords('wiki')];
  const types = Object.fromEntries([['', 'all'], ...allRecords.map(({ type }) => [type, type])]);
  const visibleRecords = allRecords
    .filter(({ type }) => !selectedType || type === selectedType)
    .sort((a, b) => +isRetired(a) - +isRetired(b) || +!a.alert - +!b.alert);
  return (
    <>
      <Heading
        title="Memory"
        note="Lessons, constraints and wiki pages. A memory is outdated once the code that it cites has changed."
      >
        {allRecords.length > 0 && (
          <Choices label="Type" options={types} selected={selectedType} to={(type) => buildHref('memory', { type })} />
        )}
      </Heading>
      {allRecords.length === 0 && (
        <Empty command='ctx memory add "Title" --about PATH'>No memories or wiki pages. Create a memory with</Empty>
      )}
      <div class="grid">
        {visibleRecords.map((record) => (
          <RecordCard key={record.path} record={record} />
        ))}
      </div>
    </>
  );
}
