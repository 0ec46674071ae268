import { test } from 'vitest';
import { expectCalls } from '../../../support/graph.js';

test('a method that delegates to a standard type is not linked to itself', () =>
  expectCalls({
    'src/lib.rs': `
      trait Key { fn key(&self); }
      impl Key for str { fn key(&self) {} }
      impl Key for String {
        fn key(&self) { self[..].key() } // key → str.key
      }
      trait Float { fn to_bits(self) -> u32; }
      impl Float for f32 {
        fn to_bits(self) -> u32 { f32::to_bits(self) } // to_bits → nothing
      }
      struct Name(String);
      impl std::ops::Deref for Name { type Target = str; }
      impl Key for Name {
        fn key(&self) { (**self).key() } // key → str.key
      }`,
  }));

test('a slice or `ManuallyDrop` of a user-defined type keeps its methods', () =>
  expectCalls({
    'src/lib.rs': `
      struct Buffer;
      impl std::ops::Index<RangeFrom<usize>> for Buffer { type Output = Buffer; }
      impl Buffer { fn fill(&self) {} }
      struct Other;
      impl Other { fn fill(&self) {} }
      fn run(buffer: Buffer) {
        buffer[1..].fill(); // fill → Buffer.fill
        ManuallyDrop::new(buffer).fill(); // fill → Buffer.fill
      }`,
  }));

test('a trait method with many implementations for external types links to its declaration', () =>
  expectCalls({
    'src/lib.rs': `
      trait Reply { fn reply(self); }
      impl Reply for () { fn reply(self) {} }
      ${[...'ABCDEFG'].map((name) => `impl Reply for http::${name} { fn reply(self) {} }`).join(' ')}
      fn run() {
        ().reply(); // reply → unit.reply
        (1, "text").reply(); // reply → maybe Reply.reply
      }`,
  }));

test('a user-defined collection keeps its type after an insertion', () =>
  expectCalls({
    'src/lib.rs': `
      struct OrderedMap;
      impl OrderedMap { fn new() -> Self { OrderedMap } fn insert(&mut self, key: u8) {} fn len(&self) {} }
      impl serde::Serialize for OrderedMap {}
      fn run() {
        let mut map = OrderedMap::new(); // new → OrderedMap.new
        map.insert(1); // insert → OrderedMap.insert
        map.len(); // len → OrderedMap.len
      }`,
  }));

test('a call on a type parameter does not link to a concrete implementation', () =>
  expectCalls({
    'src/lib.rs': `
      struct Item;
      impl Clone for Item { fn clone(&self) -> Self { Item } }
      fn copy<T: Clone>(value: T) { value.clone(); } // clone → nothing`,
  }));

test('a trait-qualified call resolves to the implementation for its first argument', () =>
  expectCalls({
    'src/lib.rs': `
      trait Source { fn count(&self) {} fn make(seed: Pair) {} }
      struct Pair;
      struct Empty;
      impl Source for Pair { fn count(&self) {} fn make(seed: Pair) {} }
      impl Source for Empty {}
      impl<T> Source for Vec<T> { fn count(&self) {} }
      fn run(list: Vec<u8>, any: impl Source) {
        Source::count(&list); // count → Vec.count
        Source::count(&Empty); // count → Source.count
        Source::count(&any); // count → Source.count
        Source::make(Pair); // make → Source.make
      }`,
  }));
