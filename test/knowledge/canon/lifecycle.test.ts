import { expect, test } from 'vitest';
import { CANON_DIRECTORY, createDecision, createShopProject } from '../../support/records.js';

test('each type starts with its sections, and passes the gate', async () => {
  const sandbox = createShopProject();
  const sections = {};
  for (const type of ['requirement', 'decision', 'design', 'roadmap', 'prompt']) {
    const { id, path } = await sandbox.project.canonNew({ type, title: 'Café: *one* pool?' });
    expect(id).toMatch(/^CAN-[0-9A-HJKMNP-TV-Z]{12}$/);
    expect(path).toBe(`${CANON_DIRECTORY}/cafe-one-pool-${id.slice(4, 8).toLowerCase()}.md`);
    sections[type] = sandbox
      .read(path)
      .match(/(?<=^## ).*/gm)
      .join(', ');
  }
  expect(sections).toEqual({
    requirement: 'Problem, Requirements',
    decision: 'Context, Decision, Consequences',
    design: 'Context, User Need, Design, Constraints',
    roadmap: 'Outcomes, Initiatives',
    prompt: 'Objective, Input, Instructions, Output',
  });
  expect(await sandbox.summarizeFindings()).toEqual([]);
});

test('a supersession chain resolves any record to the current one', async () => {
  const sandbox = createShopProject();
  const first = await sandbox.project.canonNew({
    type: 'decision',
    title: 'First',
    governs: ['retry'],
    body: 'Retry thrice.',
  });
  await sandbox.project.canonAccept({ record: first.id.slice(0, 9).toLowerCase() });
  const second = await sandbox.project.canonNew({ type: 'decision', title: 'Second', supersedes: [first.id] });
  const listCurrentRecords = async () =>
    (await sandbox.project.why({ target: 'src/pay/retry.ts' })).records.map(
      ({ title, status }) => `${title} ${status}`,
    );
  expect(await listCurrentRecords()).toEqual(['First accepted', 'Second proposed']);
  await sandbox.project.canonAccept({ record: second.id });
  const third = await sandbox.project.canonNew({ type: 'decision', title: 'Third' });
  await sandbox.project.canonSupersede({ record: second.id, by: third.id });
  expect(await listCurrentRecords()).toEqual(['Third accepted']);
  expect(await sandbox.project.canonShow({ record: first.id })).toMatchObject({
    status: 'superseded',
    current: [third.id],
    governs: ['src/pay/retry.ts#retry'],
  });
  expect(sandbox.read(first.path)).toContain(`supersededBy: [${second.id}]`);
  const listRelatedTitles = async (depth) =>
    (await sandbox.project.canonRelated({ record: first.id, depth })).records.map(({ title }) => title);
  expect([await listRelatedTitles(1), await listRelatedTitles(2)]).toEqual([['Second'], ['Second', 'Third']]);
  await expect(sandbox.project.canonAccept({ record: first.id })).rejects.toThrow(`Its successor is ${third.id}`);
  await expect(sandbox.project.canonAccept({ record: 'CAN-' })).rejects.toMatchObject({
    exitCode: 1,
    details: { candidates: { length: 3 } },
  });
  expect(await sandbox.summarizeFindings(/^relation/)).toEqual([]);
});

test('accepting edits only the status, in its existing location and format', async () => {
  const forms = [
    [
      '\ufeff---\r\nStatus:  Proposed # soon\r\n---\r\n# T\r\n',
      '\ufeff---\r\nStatus:  accepted # soon\r\n---\r\n# T\r\n',
    ],
    [
      '# T\r\n\r\n## Status\r\n\r\n**Proposed** (2024-01-02)\r\n',
      '# T\r\n\r\n## Status\r\n\r\n**Accepted** (2024-01-02)\r\n',
    ],
    ['# T\n\n* Status: on hold\n', '# T\n\n* Status: accepted\n'],
  ];
  const sandbox = createShopProject(
    Object.fromEntries(forms.map(([text], index) => [`docs/adr/000${index}-t.md`, text])),
  );
  for (const [index, [, expected]] of forms.entries()) {
    await sandbox.project.canonAccept({ record: `ADR-${index}` });
    expect(sandbox.read(`docs/adr/000${index}-t.md`)).toBe(expected);
  }
});

test('superseding a decision log entry preserves its format', async () => {
  const sandbox = createShopProject({
    'doc/adr/0001-a.md': '# 1. A\n\n## Status\n\nAccepted\n\n## Context\n',
    [`${CANON_DIRECTORY}/b.md`]: createDecision('', 'B'),
  });
  await sandbox.project.canonSupersede({ record: '1', by: 'b' });
  expect(sandbox.read('doc/adr/0001-a.md')).toBe(
    '# 1. A\n\n## Status\n\nSuperseded by [B](../../.metaproject/canon/b.md)\n\n## Context\n',
  );
  expect(await sandbox.summarizeFindings()).toEqual([]);
});
