import { expect, test } from 'vitest';
import { expectCalls, listDefinitions } from '../../../support/graph.js';

const TYPES = `
  pub struct Route;
  impl Route { pub fn open(&self) {} }
  pub struct Door;
  impl Door { pub fn open(&self) {} }`;

test('a function that a macro generates from an argument is defined, with its return type', () =>
  expectCalls({
    'src/lib.rs': `mod verbs;
      fn run() {
        verbs::get(1) // get → src/verbs.rs#get
          .open(); // open → src/verbs.rs#Route.open
        verbs::get(1).door().unwrap() // get → src/verbs.rs#get, door → src/verbs.rs#Route.door
          .open(); // open → src/verbs.rs#Door.open
      }`,
    'src/verbs.rs': `${TYPES}
      macro_rules! verb {
        ($name:ident) => { verb!($name, ANY); }; // verb → verb
        ($(#[$m:meta])* $name:ident, $method:ident) => { pub fn $name<H>(handler: H) -> Route where H: Send { Route } };
      }
      macro_rules! getter { ($doc:expr, $name:ident) => { pub fn $name(&self) -> Option<Door> { None } }; }
      verb!(get); // verb → verb
      impl Route { getter!("The door.", door); } // getter → getter`,
  }));

test('a call on a variable that a macro binds links to candidates', () =>
  expectCalls({
    'src/lib.rs': `${TYPES}
      fn run(route: Route) {
        with!(route, inner => inner.open()); // open → maybe Door.open | Route.open
        with! { route, mut inner => { inner.field.open(); } } // open → maybe Door.open | Route.open
      }`,
  }));

test('functions among the tokens of a macro are listed, and are not in scope', async () => {
  const files = {
    'src/lib.rs': `
      fn derive() {
        quote! { impl Named for #ty { async fn name(&self) -> u8 { 1 } } };
        name(); // name → nothing
      }
      suite! { #![cases(3)] fn holds(a in 0..9) { } }`,
  };
  expect(await listDefinitions(files)).toEqual([
    'function derive: fn derive()',
    'function derive.name: async fn name(&self) -> u8',
    'function holds: fn holds(a in 0..9)',
  ]);
  await expectCalls(files);
});

test('`tri!` unwraps as `?` does', () =>
  expectCalls({
    'src/lib.rs': `${TYPES}
      fn run(door: Result<Door, Error>) { tri!(door).open(); } // open → Door.open`,
  }));
