import { expect, test } from 'vitest';
import { createShopProject } from '../../support/records.js';

const createNygardRecord = (title, status) =>
  `# ${title}\n\nDate: 2020-01-02\n\n## Status\n\n${status}\n\n## Context\n\nText.\n`;

test('existing decision logs are read in place', async () => {
  const sandbox = createShopProject({
    '.metaproject/config.json': '{ "canon": { "folders": ["services/*/rfc"] } }',
    'doc/adr/0001-files.md': createNygardRecord('1. Use files', 'Superceded by [2. Use SQL](0002-sql.md)'),
    'doc/adr/0002-sql.md': createNygardRecord('2. Use SQL', 'Accepted\n\nSupercedes [1. Use files](0001-files.md)'),
    'doc/adr/0003-pool.md': createNygardRecord(
      'ADR 3: Pool replaces 2 sockets',
      'Accepted\n\nAmends [2. Replaces 1](0002-sql.md)',
    ),
    'doc/adr/0004-queue.md': createNygardRecord(
      '4. Queue',
      '~~Accepted~~ Superseded by\n[ADR-5][five]\n\n[five]: ./0005-log.md',
    ),
    'doc/adr/0005-log.md': createNygardRecord('5. Log', 'Proposed 2020-01-01\n\nAccepted 2020-02-01'),
    'doc/adr/0006-part.md': createNygardRecord('6. Part', 'Partly superseded by ADR 5'),
    'doc/adr/README.md': '# Log\n',
    'doc/adr/adr-template.md': '# {title}\n',
    'docs/decisions/0001-yaml.md':
      '---\nstatus: "superseded by ADR-0002"\ndate: 2024-01-02\ndeciders: [a]\n---\n# Use YAML\n',
    'docs/decisions/0002-toml.md':
      '---\nparent: Decisions\ntype: docs\n---\n# Use TOML\n\n## More Information\n\n```\nStatus: rejected\n```\n',
    'docs/decisions/0003-ini.md': '# Use INI\n\n* Status: on hold\n* Deciders: a\n',
    'packages/web/docs/architecture-decisions/adr001-react.md': '# ADR001: Use React\n',
    'test/fixtures/docs/adr/0001-sample.md': '# Sample\n',
    'services/pay/rfc/cash.md': '# Cash\n\n## Status\n\nAccepted\n',
    'services/pay/rfc/cards.md':
      '# Cards\n\n## Status\n\nAccepted\n\n## Supersedes\n\n- cash\n\n## Related Decisions\n\n- 0002-toml\n- None\n',
  });
  const { records } = await sandbox.project.canonList({ all: true });
  expect(records.map(({ number, title, status, current }) => [number, title, status, current].join('|'))).toEqual([
    '1|Use files|superseded|0002-sql',
    '2|Use SQL|accepted|',
    '3|Pool replaces 2 sockets|accepted|',
    '4|Queue|superseded|0005-log',
    '5|Log|accepted|',
    '6|Part|accepted|',
    '1|Use YAML|superseded|0002-toml',
    '2|Use TOML|accepted|',
    '3|Use INI|proposed|',
    '1|Use React|accepted|',
    '|Cards|accepted|',
    '|Cash|superseded|cards',
  ]);
  const { relations } = await sandbox.project.canonShow({ record: 'cards' });
  expect(relations.map(({ kind, id }) => `${kind} ${id}`)).toEqual(['supersedes cash', 'related 0002-toml']);
  expect(await sandbox.summarizeFindings()).toEqual([]);
});

test('duplicate decision numbers are reported, and style differences are not', async () => {
  const sandbox = createShopProject({
    'docs/adr/0012-a.md': createNygardRecord('12. A', 'Superseded by ADR-99'),
    'docs/adr/0012-b.md': 'No title at all.\n',
    'docs/adr/2024-01-02-c.md': '# C\n',
    'docs/adr/2024-01-03-d.md': '# D\n',
  });
  expect(await sandbox.summarizeFindings()).toEqual([
    'error record-duplicate-id 0012-b.md:1',
    'warning relation-dangling 0012-a.md:7',
  ]);
});
