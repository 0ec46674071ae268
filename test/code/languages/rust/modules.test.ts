import { expect, test } from 'vitest';
import { expectCalls, listDefinitions, listImports } from '../../../support/graph.js';
import { createSandbox } from '../../../support/sandbox.js';

test('workspaces, hyphenated and renamed crates, re-exports and #[path]', () =>
  expectCalls({
    'Cargo.toml': '[workspace]\nmembers = ["crates/*"]\n[workspace.dependencies]\npay-core = { path = "crates/core" }',
    'crates/core/Cargo.toml': '[package]\nname = "pay-core"',
    'crates/core/src/lib.rs': `
      mod charge;
      #[path = "odd/place.rs"]
      pub mod refund;
      pub use charge::{charge as bill, retry::*};
      #[cfg(windows)]
      pub fn home() {}
      #[cfg(unix)]
      pub fn home() -> u8 { 0 }`,
    'crates/core/src/charge.rs': 'pub mod retry;\npub fn charge() {}',
    'crates/core/src/charge/retry.rs':
      'pub fn again() { super::charge() } // charge → crates/core/src/charge.rs#charge',
    'crates/core/src/odd/place.rs': 'pub fn refund() {}',
    'crates/app/Cargo.toml':
      '[package]\nname = "app"\n[dependencies]\npay-core.workspace = true\nold = { package = "pay-core", path = "../core" }\nserde = "1"',
    'crates/app/src/main.rs': `
      use pay_core::refund;
      fn main() {
        pay_core::bill(); // bill → crates/core/src/charge.rs#charge
        old::again(); // again → crates/core/src/charge/retry.rs#again
        refund::refund(); // refund → crates/core/src/odd/place.rs#refund
        old::home(); // home → crates/core/src/lib.rs#home as pub fn home() -> u8
        serde::again(); // again → nothing
      }`,
  }));

test('a parent module and its submodules do not form a cycle', async () => {
  const files = { 'src/lib.rs': 'mod a;\npub struct Root;', 'src/a.rs': 'use crate::Root;' };
  expect(await listImports(files)).toEqual(['src/a.rs -> src/lib.rs', 'src/lib.rs -> src/a.rs (lazy)']);
});

test('signatures omit bodies and initializers', async () => {
  const source = `
    pub const LIMIT: u8 = 3;
    pub struct Card { pub number: String, secret: u8 }
    impl Card { pub async fn charge(&self, cents: u64) -> bool { true } fn check() {} }
    pub enum Outcome { Paid(u64) }
    lazy_static! { pub static ref NAME: String = String::new(); }`;
  expect(await listDefinitions({ 'src/lib.rs': source })).toEqual([
    '+variable LIMIT: pub const LIMIT: u8',
    '+struct Card: pub struct Card',
    '+field Card.number: pub number: String',
    'field Card.secret: secret: u8',
    '+method Card.charge: pub async fn charge(&self, cents: u64) -> bool',
    'method Card.check: fn check()',
    '+enum Outcome: pub enum Outcome',
    '+variant Outcome.Paid: Paid(u64)',
    '+variable NAME: pub static NAME: String',
  ]);
});

test('inline tests are selected', async () => {
  const { project } = createSandbox({
    'Cargo.toml': '[package]\nname = "pay"',
    'src/lib.rs': 'pub mod fee;',
    'src/fee.rs': `
      pub fn fee() -> u8 { 1 }
      #[cfg(test)]
      mod tests {
        use super::*;
        #[test]
        fn is_one() { assert_eq!(fee(), 1); }
      }`,
  });
  const { tests } = await project.tests({ targets: ['src/fee.rs#fee'] });
  expect(tests.map(({ file }) => file)).toEqual(['src/fee.rs']);
});

test("inline modules may import each other's names", async () => {
  await expectCalls({
    'src/lib.rs': `
      mod a {
          pub use super::b::*;
          pub fn one() { missing(); } // missing → nothing
      }
      mod b {
          pub use super::a::*;
          pub fn two() { one(); } // one → a.one
      }
    `,
  });
});
