import { expect, test } from 'vitest';
import { CANON_DIRECTORY, createDecision, createShopProject } from '../../support/records.js';

const createForbidRule = (rule, frontMatter = '') =>
  createDecision(`${frontMatter}rules:\n  - forbid: ${rule}`, 'Only through services');

test('a forbidden import is an error at its line, in any import form', async () => {
  const sandbox = createShopProject({
    'tsconfig.json': '{ "compilerOptions": { "paths": { "@db/*": ["./src/db/*"] } } }',
    'src/ui/a.ts':
      "// src/db/pool\nimport { query } from '@db/pool';\nimport type { Row } from '../db/pool.js';\nexport const late = () => import('../db/pool');\n",
    'src/ui/b.ts':
      "import fp from 'lodash/fp';\nimport fs from 'node:fs';\nimport other from 'lodash-es';\nimport { S3 } from '@aws-sdk/client-s3';\n",
    'src/ui/admin.ts': "import { query } from '../db/pool';\n",
    'src/db/rows.ts': "import { query } from './pool';\n",
    [`${CANON_DIRECTORY}/db.md`]: createForbidRule(
      '{ from: src/**, to: src/db/**, except: src/ui/admin.ts, allowTypes: true }',
    ),
    [`${CANON_DIRECTORY}/packages.md`]: createForbidRule("{ from: src/ui, to: [lodash, fs, '@aws-sdk/*'] }"),
    [`${CANON_DIRECTORY}/idea.md`]: createForbidRule('{ from: src/ui, to: src/pay }', 'status: proposed\n'),
  });
  expect(await sandbox.summarizeFindings()).toEqual(
    ['a.ts:2', 'a.ts:4', 'b.ts:1', 'b.ts:2', 'b.ts:4'].map((location) => `error canon-forbidden-import ${location}`),
  );
  expect((await sandbox.listFindings())[0].message).toBe(
    'This file imports src/db/pool.ts, which db forbids: "Only through services".',
  );
});

test('a rule that matches no file is an error', async () => {
  const sandbox = createShopProject({
    [`${CANON_DIRECTORY}/a.md`]: createForbidRule('{ from: lib/ui/**, to: src/db }'),
  });
  expect(await sandbox.listFindings()).toMatchObject([
    { rule: 'canon-rule-unchecked', severity: 'error', line: 4, remedy: 'Did you mean src/ui/**?' },
  ]);
});

test('requirement statements are checked against the wording rules', async () => {
  const statements = {
    '[REQ-001] When a charge fails, the client MUST NOT retry "must fail" more than\n  three times.': [],
    '**[REQ-002]** If the card has expired, then the form SHALL say so.': [],
    'The client MUST log.': ['requirement-id'],
    '[REQ-1] The client MUST log.': ['requirement-id'],
    '[REQ-001] The client MUST log.': ['requirement-id'],
    '[REQ-003] The client must log.': ['requirement-keyword'],
    '[REQ-004] The client logs.': ['requirement-keyword'],
    '[REQ-005] The client MUST log and SHOULD alert.': ['requirement-compound'],
    '[REQ-006] The client MUST answer quickly.': ['requirement-vague'],
    '[REQ-007] If it fails, the client MUST log.': ['requirement-pattern'],
    '[REQ-008] The client MUST log when it fails.': ['requirement-pattern'],
  };
  const items = Object.keys(statements).map((text) => `- ${text}`);
  const text = `# R\n\n## Problem\n\nIt must be said.\n\n## Requirements\n\n${items.join('\n')}\n`;
  const findings = await createShopProject({ [`${CANON_DIRECTORY}/r.md`]: text }).listFindings();
  const listItemRules = (item) =>
    findings.filter(({ line }) => text.split('\n')[line - 1] === item.split('\n')[0]).map(({ rule }) => rule);
  expect(items.map(listItemRules)).toEqual(Object.values(statements));
});

test.each([
  [{ a: 'related: nothing' }, 'error relation-dangling a.md:3'],
  [{ a: 'status: superseded' }, 'error relation-dangling a.md:1'],
  [{ a: 'related: CAN-7K', b: 'id: CAN-7K1', c: 'id: CAN-7K2' }, 'error relation-ambiguous a.md:3'],
  [{ a: 'implements: b', b: '' }, 'error relation-wrong-type a.md:3'],
  [{ a: 'supersedes: b', b: 'type: roadmap' }, 'error relation-wrong-type a.md:3'],
  [{ a: 'supersedes: b', b: 'supersedes: a' }, 'error relation-cycle a.md:3'],
  [{ a: 'depends_on: a' }, 'error relation-cycle a.md:3'],
  [{ a: 'dependsOn: b', b: 'status: deprecated' }, 'error relation-retired a.md:3'],
  [{ z: '', a: 'supersedes: z', b: 'supersedes: a', c: 'supersedes: a' }, 'error relation-two-successors a.md:1'],
  [{ a: 'id: CAN-1', b: 'id: can-1' }, 'error record-duplicate-id b.md:3'],
  [{ a: "tickets: [PAY-12, '#3', o/r#4, 'https://example.invalid/5', pay 12]" }, 'error ticket-format a.md:3'],
])('%j gives %s', async (records, expected) => {
  const sandbox = createShopProject(
    Object.fromEntries(
      Object.entries(records).map(([name, frontMatter]) => [
        `${CANON_DIRECTORY}/${name}.md`,
        createDecision(frontMatter),
      ]),
    ),
  );
  expect(await sandbox.summarizeFindings()).toEqual([expected]);
});

test('a missing section is an error except in a draft, and an empty section is a warning', async () => {
  const createWithoutContext = (frontMatter) => createDecision(frontMatter).replace('## Context', '');
  const sandbox = createShopProject({
    [`${CANON_DIRECTORY}/a.md`]: createWithoutContext(''),
    [`${CANON_DIRECTORY}/b.md`]: createWithoutContext('status: draft'),
    [`${CANON_DIRECTORY}/c.md`]: createDecision('', 'T', ''),
  });
  expect(await sandbox.summarizeFindings()).toEqual([
    'error canon-section-missing a.md:1',
    'warning canon-section-missing b.md:1',
    'warning canon-section-empty c.md:11',
  ]);
});

test('a rule also applies to references without an import, but not to values obtained through a permitted file', async () => {
  const sandbox = createShopProject({
    'java/db/Pool.java':
      'package db; public class Pool { Pool() {} public static void query() {} public void run() {} }',
    'java/db/UiSame.java': 'package db; class UiSame {\n Object a = new Pool();\n Pool b; }',
    'java/svc/Service.java': 'package svc; import db.Pool; public class Service { public static Pool pool() {} }',
    'java/ui/Full.java': 'package ui; class Full { void f() { db.Pool.query(); } }',
    'java/ui/Fine.java': 'package ui; import svc.Service; class Fine { void f() { Service.pool().run(); } }',
    'cs/db/Pool.cs': 'namespace App.Db; public class Pool { public static void Query() {} }',
    'cs/ui/Page.cs': 'namespace App.Ui; class Page { void F() { Db.Pool.Query(); } }',
    'go/go.mod': 'module m',
    'go/db/pool.go': 'package db\nfunc Query() {}',
    'go/db/UiSame.go': 'package db\nfunc f() { Query() }',
    'php/db/Pool.php': '<?php namespace App\\Db; class Pool { static function query() {} }',
    'php/ui/Page.php': '<?php namespace App\\Ui; class Page { function f() { \\App\\Db\\Pool::query(); } }',
    'rb/db/pool.rb': 'module Shop\n class Pool\n  def self.query; end\n end\nend',
    'rb/ui/page.rb': 'module Shop\n Pool.query\nend',
    'rb/ui/fine.rb': 'module Shop\n class Fine; end\nend\nShop::Fine.new',
    'rs/Cargo.toml': '[package]\nname = "a"',
    'rs/src/lib.rs': 'mod db; mod svc; mod all; mod ui;',
    'rs/src/db/mod.rs': 'pub fn query() {}',
    'rs/src/svc.rs': 'pub use crate::db::query;',
    'rs/src/all.rs': 'pub use crate::db::*;',
    'rs/src/ui/mod.rs': 'mod fine; mod wild;\nfn f() { crate::db::query(); }',
    'rs/src/ui/fine.rs': 'fn f() { crate::svc::query(); }',
    'rs/src/ui/wild.rs': 'use crate::all::query; fn f() { query(); }',
    [`${CANON_DIRECTORY}/db.md`]: createForbidRule("{ from: ['**/ui/**', '**/UiSame.*'], to: '**/db/[pPm]*' }"),
  });
  const findings = await sandbox.listFindings(/forbidden/);
  expect(findings.map(({ file, line }) => `${file}:${line}`)).toEqual([
    'cs/ui/Page.cs:1',
    'go/db/UiSame.go:2',
    'java/db/UiSame.java:2',
    'java/ui/Full.java:1',
    'php/ui/Page.php:1',
    'rb/ui/page.rb:2',
    'rs/src/ui/mod.rs:2',
  ]);
  expect(findings[0].message).toContain('This file uses cs/db/Pool.cs');
});
