import { describe, expect, test } from 'vitest';
import { CANON_DIRECTORY, createDecision, createShopProject } from '../../support/records.js';

const CLEAN = createDecision('type: decision\ngoverns: [src/db/**]\ntags: [data, 2024]', 'Use one pool');
const BODY = CLEAN.slice(CLEAN.indexOf('## Context'));

describe('a hand-written record', () => {
  test('parses identically across formatting variants', async () => {
    const variants = {
      clean: CLEAN,
      crlf: CLEAN.replaceAll('\n', '\r\n'),
      mark: `\ufeff${CLEAN}`,
      capitals: CLEAN.replace('status: accepted', 'Status: ACCEPTED').replace('type: decision', 'Type: Decision'),
      single: CLEAN.replace('[src/db/**]', './src/db/**').replace('[data, 2024]', 'data, 2024'),
      dated: CLEAN.replace('type:', 'date: 2024-01-02\nsupersedes:\ntype:'),
      spaced: `\n${CLEAN.replaceAll('---', '--- ')}`,
      noBreak: CLEAN.replaceAll('# ', '#\u00a0'),
      setext: CLEAN.replace('# Use one pool', 'Use one pool\n==='),
      windows: CLEAN.replace('src/db/**', 'src/db/**').replace('src/db', 'src\\db'),
    };
    const sandbox = createShopProject(
      Object.fromEntries(
        Object.entries(variants).map(([name, text]) => [`${CANON_DIRECTORY}/${name}.md`, Buffer.from(text)]),
      ),
    );
    const { records } = await sandbox.project.canonList();
    const expected = {
      title: 'Use one pool',
      type: 'decision',
      status: 'accepted',
      governs: ['src/db/**'],
      tags: ['data', '2024'],
    };
    expect(records).toMatchObject(
      Object.keys(variants)
        .sort()
        .map((id) => ({ id, ...expected })),
    );
    expect(await sandbox.summarizeFindings()).toEqual([]);
  });

  test('needs no front matter', async () => {
    const forms = [
      'Status: Accepted',
      '**Status:** accepted',
      '* **STATUS**: ✅ Accepted (2024-01-02)',
      '## Status\n\naccepted',
      '| Status | Accepted |',
      '## Status: Accepted',
    ];
    const sandbox = createShopProject(
      Object.fromEntries(
        forms.map((form, index) => [`${CANON_DIRECTORY}/r${index}.md`, `# Use one pool\n\n${form}\n\n${BODY}`]),
      ),
    );
    const { records } = await sandbox.project.canonList();
    expect(records).toMatchObject(forms.map(() => ({ title: 'Use one pool', type: 'decision', status: 'accepted' })));
  });
});

describe('an invalid record', () => {
  test.each([
    ['canon', createDecision('status: acepted'), 2, /Unknown status/, /accepted/],
    ['canon', createDecision('type: rule'), 3, /"type" must be/, /decision/],
    ['canon', createDecision('governs: [**/db.ts]'), 3, /starts with \*/, /quote any value/],
    ['canon', createDecision('govern: src/db'), 3, /Unknown key "govern"/, /"governs"/],
    ['canon', createDecision('rules:\n  - forbid:\n      from: src/ui'), 4, /property 'to'/, /must not import/],
    ['canon', createDecision('Status: draft'), 3, /duplicate key "status"/, /key: value/],
    ['canon', '---\nstatus: accepted\n# Title\n', 1, /never closed/, /---/],
    ['canon', createDecision('', 'T', '<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other'), 13, /merge conflict/, /markers/],
    ['memory', '---\nvalidUntil: 01/02/2024\n---\n# T\n', 2, /not a valid date/, /YYYY-MM-DD/],
    ['memory', '---\ntype: lesson\nconfidence: sure\n---\n# T\n', 3, /"confidence"/, /low, medium, high/],
    ['wiki', Buffer.from('# T\n', 'utf16le'), 1, /not UTF-8/, /Save it/],
  ])('in %s reports its line, cause and hint: %#', async (directory, text, line, cause, remedy) => {
    const sandbox = createShopProject();
    await sandbox.project.build();
    const before = sandbox.read('.metaproject/generated/canon.md');
    const file = `.metaproject/${directory}/bad.md`;
    sandbox.write({ [file]: text, [`${CANON_DIRECTORY}/good.md`]: CLEAN });
    const problem = { file, line, message: expect.stringMatching(cause), remedy: expect.stringMatching(remedy) };
    await expect(sandbox.project.build()).rejects.toMatchObject({ exitCode: 2, problems: [problem] });
    expect(sandbox.read('.metaproject/generated/canon.md')).toBe(before);
    expect(await sandbox.listFindings(/record-invalid/)).toMatchObject([{ ...problem, severity: 'error' }]);
  });

  test('is only a warning if the file is external to .metaproject', async () => {
    const broken = '---\ntitle: a: b\n---\n# Still listed\n';
    const sandbox = createShopProject({ 'docs/adr/0001-x.md': broken, 'docs/guide.md': broken });
    await sandbox.project.build();
    expect(sandbox.warnings.map(({ file, line }) => `${file}:${line}`)).toEqual([
      'docs/adr/0001-x.md:2',
      'docs/guide.md:2',
    ]);
    expect(sandbox.read('.metaproject/generated/docs.md')).toContain('[Still listed]');
    expect((await sandbox.project.gate()).passed).toBe(true);
  });
});

test.each([
  ['Intro.\n\n## Part\n\n# Late\n', 'Late'],
  ['```sh\n# comment\n```\n\nUnder\n=====\n', 'Under'],
  ['> # Quoted\n', 'Quoted'],
  ['  #\tIndented\n', 'Indented'],
  ['```sh\n# comment\n```\n', 'guide'],
  ['Intro.\n\n<<<<<<< ours\n', 'guide', /merge conflict/],
  ['---\nstatus: open\nText.\n', 'guide', /never closed/],
])('a document that starts %j is listed as %s', async (text, title, problem) => {
  const sandbox = createShopProject({ 'docs/guide.md': text });
  await sandbox.project.build();
  expect(sandbox.read('.metaproject/generated/docs.md')).toContain(`[${title}](../../docs/guide.md)`);
  expect(sandbox.warnings.map(({ message }) => message)).toEqual(problem ? [expect.stringMatching(problem)] : []);
});

test('front matter is never executed', async () => {
  const code = 'globalThis.frontMatterRan = true';
  const sandbox = createShopProject({
    [`${CANON_DIRECTORY}/a.md`]: `---js\n{ a: ${code} }\n---\n# A\n`,
    [`${CANON_DIRECTORY}/b.md`]: `---javascript\n{ a: ${code} }\n---\n# B\n`,
    'docs/c.md': `---\na: !!js/function "function () { ${code} }()"\n---\n# C\n`,
  });
  expect(await sandbox.summarizeFindings(/record-invalid/)).toEqual([
    'error record-invalid a.md:1',
    'error record-invalid b.md:1',
  ]);
  expect(globalThis.frontMatterRan).toBeUndefined();
});
