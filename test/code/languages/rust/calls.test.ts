import { test } from 'vitest';
import { expectCalls } from '../../../support/graph.js';

const ITEM = `
  #[derive(Clone)]
  pub struct Item;
  impl Item { pub fn new() -> Self { Item } pub fn open(&self) {} pub fn len(&self) -> usize { 0 } }
  impl std::fmt::Display for Item { fn fmt(&self, f: &mut Formatter) -> Result { Ok(()) } }
  pub struct Door;
  impl Door { pub fn open(&self) {} }`;

test('types flow through containers, wrappers, patterns and closures', () =>
  expectCalls({
    'src/lib.rs': `${ITEM}
      async fn load() -> Result<Item, Error> { Ok(Item) }
      async fn run(items: Vec<Item>, shared: Arc<Mutex<Item>>, doors: HashMap<u8, Door>, pair: (Door, Item)) {
        items[0].open(); // open → Item.open
        items.len(); // len → nothing
        items.iter().filter(|item| { item.open(); true }); // open → Item.open
        for (_, item) in items.iter().enumerate() { item.open() } // open → Item.open
        shared.lock().unwrap().open(); // open → Item.open
        if let Some(door) = doors.get(&1) { door.open() } // open → Door.open
        pair.1.clone().open(); // open → Item.open
        load().await?.open(); // load → load, open → Item.open
        let mut later = Vec::new();
        later.push(Door);
        later[0].open(); // open → Door.open
        mystery!().open(); // open → maybe Door.open | Item.open
      }`,
  }));

test('traits, their implementations, and impl blocks for a specific type argument', () =>
  expectCalls({
    'src/lib.rs': `${ITEM}
      trait Shut { fn shut(&self); fn slam(&self) {} }
      impl Shut for Door { fn shut(&self) {} }
      trait Loud { fn shout(&self) {} }
      impl<T: Send> Loud for T {}
      struct Mock<T>(T);
      impl Mock<Item> { fn get(&self) -> Item { Item } }
      impl Mock<Door> { fn get(&self) -> Door { Door } }
      struct Frame(Door);
      impl Deref for Frame { type Target = Door; fn deref(&self) -> &Door { &self.0 } }
      fn run<S: Shut>(any: S, boxed: Box<dyn Shut>, door: Door, mock: Mock<Door>, frame: Frame, file: std::fs::File) {
        any.shut(); // shut → Shut.shut
        boxed.shut(); // shut → Shut.shut
        door.shut(); // shut → Door.shut
        door.slam(); // slam → Shut.slam
        mock.get().open(); // get → Mock.get as fn get(&self) -> Door, open → Door.open
        frame.open(); // open → Door.open
        file.shout(); // shout → maybe Loud.shout
        Display::fmt(&Item::new(), f); // fmt → Item.fmt, new → Item.new
        Debug::fmt(&Item::new(), f); // fmt → nothing, new → Item.new
        let Frame(inner) = frame; // Frame → Frame
      }`,
  }));

test('calls inside the arguments of macros', () =>
  expectCalls({
    'src/lib.rs': `${ITEM}
      macro_rules! twice { ($e:expr) => { helper($e) }; } // helper → helper
      fn helper(n: usize) {}
      enum Slot { Door(Item), Empty }
      fn run(item: Item, slot: Slot) {
        assert_eq!(item.len(), 0); // len → Item.len
        vec![Item::new(); 3][0].open(); // new → Item.new, open → Item.open
        twice!(1); // twice → twice
        matches!(item.len(), 1 | 2); // len → Item.len
        use Slot::*;
        if let Door(held) = slot { held.open() } // Door → Slot.Door, open → Item.open
      }`,
  }));
