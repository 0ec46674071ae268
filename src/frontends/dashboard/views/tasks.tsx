/** The tasks view: open milestones and sprints, above a board of tasks by status. */

import { Empty, Heading, Rows } from '../components.js';
import { isRetired, listRecords } from '../data.js';
import { RecordCard } from '../record-card.js';

const COLUMNS = {
  'To do': ['todo'],
  Active: ['active'],
  Blocked: ['blocked'],
  Deferred: ['deferred'],
  Closed: ['done', 'cancelled'],
};

export function Tasks() {
  const allTasks = listRecords('task');
  const parents = allTasks.filter((task) => task.progress && !isRetired(task));
  return (
    <>
      <Heading title="Tasks" note="A task is done only when its checks have passed and its criteria are reviewed." />
      {allTasks.length === 0 ? (
        <Empty command='ctx task new "Title" --check "npm test"'>No tasks. Create one with</Empty>
      ) : (
        <>
          <div class="grid">
            {parents.map((task) => (
              <RecordCard key={task.path} record={task} />
            ))}
          </div>
          <div class="board">
            {Object.entries(COLUMNS).map(([title, statuses]) => {
              const tasks = allTasks.filter((task) => statuses.includes(task.status) && !parents.includes(task));
              return (
                <section key={title} aria-label={title}>
                  <h2>
                    {title} <small>{tasks.length}</small>
                  </h2>
                  <Rows items={title === 'Closed' ? tasks.reverse() : tasks}>
                    {(task) => <RecordCard record={task} />}
                  </Rows>
                </section>
              );
            })}
          </div>
        </>
      )}
    </>
  );
}
