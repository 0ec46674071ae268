import { expect, test } from 'vitest';
import { CANON_DIRECTORY, createDecision, createShopProject } from '../../support/records.js';

const createRule = (rule) => ({ [`${CANON_DIRECTORY}/rule.md`]: createDecision(`rules:\n  - forbid: ${rule}`) });

/** Expects one finding in each file whose name starts with `bad`, and none elsewhere. */
async function expectViolations(rule, files) {
  const findings = await createShopProject({ ...files, ...createRule(rule) }).listFindings(/^canon-/);
  const expectedPaths = Object.keys(files).filter((path) => /\/bad[^/]*$/i.test(path));
  expect(findings.map(({ file }) => file).sort()).toEqual(expectedPaths.sort());
}

test('assets and absent modules in TypeScript', () =>
  expectViolations('{ from: src/ui/**, to: src/db/** }', {
    'tsconfig.json': '{ "compilerOptions": { "paths": { "@db/*": ["./src/db/*"] } } }',
    'src/db/seed.json': '{}',
    'src/db/theme.css': '',
    'src/db/query.sql': '',
    'src/ui/own.css': '',
    'src/ui/bad-json.ts': "import seed from '../db/seed.json' with { type: 'json' };",
    'src/ui/bad-css.ts': "import '@db/theme.css';",
    'src/ui/bad-raw.ts': "import sql from '@db/query.sql?raw';",
    'src/ui/bad-raw-source.ts': "import text from '../db/pool.ts?raw';",
    'src/ui/bad-require.ts': "export import pool = require('../db/pool');",
    'src/ui/bad-absent.ts': "import { Row } from '../db/generated';",
    'src/ui/good.ts': "import './own.css';",
  }));

test('an asset through a bundler alias', () =>
  expectViolations('{ from: src/ui/**, to: src/db/** }', {
    'package.json': '{}',
    'vite.config.ts': "export default { resolve: { alias: { '@data': '/src/db' } } };",
    'src/db/seed.json': '{}',
    'src/ui/bad.ts': "import seed from '@data/seed.json?raw';",
  }));

test('a violation in an untracked file is a warning, stays out of the baseline, and blocks once staged', async () => {
  const sandbox = createShopProject(createRule('{ from: src/ui/**, to: src/db/** }'));
  sandbox.commit();
  sandbox.write({ 'src/ui/draft.ts': "import '../db/pool';" });
  expect(await sandbox.summarizeFindings()).toEqual(['warning canon-forbidden-import draft.ts:1']);
  expect(await sandbox.project.gateBaseline({ rule: ['canon-forbidden-import'] })).toMatchObject({ entries: 0 });
  sandbox.git('add', '--all');
  expect(await sandbox.summarizeFindings()).toEqual(['error canon-forbidden-import draft.ts:1']);
});

test('absent modules in other languages', () =>
  expectViolations("{ from: '**/ui/**', to: '**/db/**' }", {
    'py/app/__init__.py': '',
    'py/app/db/__init__.py': '',
    'py/app/ui/__init__.py': '',
    'py/app/ui/bad.py': 'from app.db.rows_pb2 import Row',
    'py/app/ui/bad_relative.py': 'from ..db.rows_pb2 import Row',
    'go/go.mod': 'module example.invalid/m',
    'go/ui/bad.go': 'package ui\nimport _ "example.invalid/m/db/gen"',
    'java/shop/db/Pool.java': 'package shop.db; public class Pool {}',
    'java/shop/ui/Bad.java': 'package shop.ui; import shop.db.Row; class Bad {}',
    'cs/db/Pool.cs': 'namespace Shop.Db; public class Pool {}',
    'cs/ui/Bad.cs': 'using Shop.Db.Generated; namespace Shop.Ui; class Bad {}',
    'php/composer.json': '{ "autoload": { "psr-4": { "App\\\\Db\\\\": "db/" } } }',
    'php/ui/Bad.php': '<?php use App\\Db\\Row;',
    'rb/ui/bad.rb': "require_relative '../db/rows_pb'",
    'c/ui/bad.c': '#include "../db/rows.pb.h"',
  }));

test('Ruby constants', () =>
  expectViolations('{ from: app/ui/**, to: app/db/** }', {
    'app/db/conn.rb': 'module Shop\n class Conn\n  LIMIT = 1\n  class Error; end\n end\n module Helpers; end\nend',
    'app/jobs/job.rb': 'module Shop\n class Job; end\nend',
    'app/ui/bad_constant.rb': 'puts Shop::Conn::LIMIT',
    'app/ui/bad_nested.rb': 'raise Shop::Conn::Error',
    'app/ui/bad_mixin.rb': 'class Page\n include Shop::Helpers\nend',
    'app/ui/good.rb': 'puts Shop::Job, Shop',
  }));

test('module paths in Python and Rust', () =>
  expectViolations("{ from: '**/ui/**', to: '**/db/**', except: '**/db/types.*' }", {
    'app/__init__.py': '',
    'app/service.py': 'from app.db.pool import query',
    'app/db/__init__.py': '',
    'app/db/pool.py': 'LIMIT = 1\ndef query(): pass',
    'app/db/types.py': 'class Row: pass',
    'app/ui/bad_call.py': 'import app\napp.db.pool.query()',
    'app/ui/bad_alias.py': 'import app as a\ndef f():\n    return a.db.pool.LIMIT',
    'app/ui/bad_absent.py': 'import app\napp.db.rows_pb2.Row()',
    'app/ui/good.py': 'import app\napp.service.query()\napp.db.types.Row()',
    'rs/Cargo.toml': '[package]\nname = "a"',
    'rs/src/lib.rs': 'mod db; mod ui; mod util;',
    'rs/src/util.rs': 'pub fn help() {}',
    'rs/src/db/mod.rs': 'pub mod types; pub use crate::util::help; pub const MAX: u8 = 1; pub enum Kind { A }',
    'rs/src/db/types.rs': 'pub struct Row;',
    'rs/src/ui/mod.rs': 'mod bad_const; mod bad_variant; mod bad_export; mod bad_macro; mod good;',
    'rs/src/ui/bad_const.rs': 'fn f() -> u8 { super::super::db::MAX }',
    'rs/src/ui/bad_variant.rs': 'fn f() { let _ = crate::db::Kind::A; }',
    'rs/src/ui/bad_export.rs': 'fn f() { crate::db::help() }',
    'rs/src/ui/bad_macro.rs': 'fn f() { println!("{}", crate::db::MAX); }',
    'rs/src/ui/good.rs': 'fn f(row: crate::db::types::Row) { crate::util::help() }',
  }));

test('subpaths of packages', () =>
  expectViolations(
    `{ from: ui/**, to: [sqlalchemy.orm, lodash/fp, node:fs/promises, java.sql, org.spring.data, System.Data.Common,
      'Doctrine\\ORM', std::fs, std::sync::Mutex, example.invalid/lib/sql, net/http, Net::HTTP, Faraday, boost/asio] }`,
    {
      'ui/bad_import.py': 'import sqlalchemy.orm\nsqlalchemy.orm.Session()',
      'ui/bad_from.py': 'from sqlalchemy import exc, orm',
      'ui/bad_attribute.py': 'import sqlalchemy as sa\nsa.orm.Session()',
      'ui/good.py': 'import sqlalchemy as sa\nfrom sqlalchemy import exc\nsa.select()',
      'ui/bad.ts': "import map from 'lodash/fp/map';",
      'ui/bad-node.ts': "import fs from 'fs/promises';",
      'ui/good.ts': "import map from 'lodash/map';\nimport fs from 'node:fs';",
      'ui/Bad.java': 'import org.spring.data.jpa.Query; class Bad {}',
      'ui/BadName.java': 'class BadName { java.sql.Connection c; }',
      'ui/BadCall.java': 'class BadCall { void f() { java.sql.DriverManager.getConnection(""); } }',
      'ui/Good.java': 'import org.spring.web.Get; class Good { java.util.List l; }',
      'ui/Bad.kt': 'import org.spring.data.*',
      'ui/Bad.cs': 'using System.Data.Common;',
      'ui/BadName.cs': 'class BadName { System.Data.Common.DbConnection c; }',
      'ui/Good.cs': 'using System.Data;',
      'ui/Bad.php': '<?php use Doctrine\\ORM\\Query;',
      'ui/BadName.php': '<?php new \\Doctrine\\ORM\\Query();',
      'ui/Good.php': '<?php use Doctrine\\DBAL\\Query;',
      'ui/bad.rs': 'use std::{io, fs};',
      'ui/bad_path.rs': 'fn f() { std::fs::read("a"); }',
      'ui/bad_type.rs': 'use std::sync::Mutex;\nfn f(m: Mutex<u8>) {}',
      'ui/good.rs': 'use std::sync::Arc;\nfn f() { std::io::stdin(); }',
      'go.mod': 'module m\nrequire example.invalid/lib v1.0.0',
      'ui/bad.go': 'package ui\nimport _ "example.invalid/lib/sql"',
      'ui/good.go': 'package ui\nimport _ "example.invalid/lib/log"',
      'ui/bad.rb': "require 'net/http'",
      'ui/bad_constant.rb': 'Net::HTTP.get(url)',
      'ui/bad_gem.rb': 'Faraday.get(url)',
      'ui/good.rb': "require 'net/smtp'\nNet::SMTP.start",
      'ui/bad.cpp': '#include <boost/asio.hpp>',
      'ui/good.cpp': '#include <boost/any.hpp>',
    },
  ));

test('first-party modules, by import specifier', () =>
  expectViolations("{ from: ui/**, to: ['@shop/store', app.db] }", {
    'package.json': '{ "workspaces": ["packages/*"] }',
    'packages/store/package.json': '{ "name": "@shop/store", "main": "index.ts" }',
    'packages/store/index.ts': 'export const store = 1;',
    'app/__init__.py': '',
    'app/db.py': '',
    'app/web.py': '',
    'ui/bad.ts': "import { store } from '@shop/store';",
    'ui/bad.py': 'from app import db',
    'ui/good.py': 'from app import web',
  }));

test.each([
  ['to: store/**', ['error']],
  ['to: src/store', ['error']],
  ["to: '**/store/**'", ['error']],
  ['to: legacy', ['error']],
  ['to: src/db, except: src/ui', ['error']],
  ['to: [src/db, store/**]', ['warning']],
  ["to: [moment, lodash/fp, '@aws-sdk/*', example.invalid/lib/**, react-dom/*, generated/**]", []],
])('a rule with %s is reported as %j', async (targets, expectedSeverities) => {
  const sandbox = createShopProject({
    'legacy/a.ts': '',
    '.gitignore': 'generated/\n',
    'package.json': '{ "dependencies": { "react-dom": "1" } }',
    ...createRule(`{ from: src/ui, ${targets} }`),
  });
  sandbox.commit();
  sandbox.git('mv', 'legacy', 'modern');
  expect((await sandbox.listFindings(/^canon-/)).map(({ severity }) => severity)).toEqual(expectedSeverities);
});
