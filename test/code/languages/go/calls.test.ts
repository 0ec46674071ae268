import { expect, test } from 'vitest';
import { expectCalls } from '../../../support/graph.js';
import { createSandbox } from '../../../support/sandbox.js';

const SHOP = {
  'go.mod': 'module example.com/shop\n',
  'cart/cart.go': `
    package cart
    type Priced interface { Price() int }
    type Item struct{}
    func (i Item) Price() int { return 1 }
    type Cart struct { Items []Item; ByName map[string]*Item }
    func New() (*Cart, error) { return &Cart{}, nil }
  `,
  'cart/total.go': `
    package cart
    func (c *Cart) Total() int { return 0 }
    func (c *Cart) Len() int { return 0 }
  `,
};

test('packages, receivers, return types and containers', () =>
  expectCalls({
    ...SHOP,
    'main.go': `
      package main
      import ("bytes"; "slices"; "example.com/shop/cart")
      func main() {
        c, _ := cart.New() // New → cart/cart.go#New
        c.Total() // Total → cart/total.go#Cart.Total
        c.Items[0].Price() // Price → cart/cart.go#Item.Price
        for _, item := range c.ByName {
          item.Price() // Price → cart/cart.go#Item.Price
        }
        slices.Clone(c.Items)[0].Price() // Price → cart/cart.go#Item.Price
        queue := make(chan cart.Priced)
        (<-queue).Price() // Price → cart/cart.go#Priced.Price
        var buffer bytes.Buffer
        buffer.Len() // Len → nothing
        helper() // helper → helper.go#helper
      }
    `,
    'helper.go': 'package main\nfunc helper() {}\n',
  }));

test('shadowing, assertions and type switches', () =>
  expectCalls({
    ...SHOP,
    'main.go': `
      package main
      import "example.com/shop/cart"
      func run() {}
      func use(value any, cart2 *cart.Cart) {
        if run := func() {}; true {
          run() // run → nothing
        }
        run() // run → run
        value.(cart.Priced).Price() // Price → cart/cart.go#Priced.Price
        switch known := value.(type) {
        case cart.Item:
          known.Price() // Price → cart/cart.go#Item.Price
        }
        cart := cart2
        cart.Total() // Total → cart/total.go#Cart.Total
      }
    `,
  }));

test('embedding, aliases, generics and iterator functions', () =>
  expectCalls({
    ...SHOP,
    'main.go': `
      package main
      import ("iter"; "sync"; "example.com/shop/cart")
      type Order struct { sync.Mutex; *cart.Cart }
      type Line = cart.Item
      type Stack[T any] struct { items []T }
      func (s *Stack[E]) Pop() E { return s.items[0] }
      func (s *Stack[E]) All() iter.Seq[E] { return nil }
      func First[T any](items []T) T { return items[0] }
      func Sum[P cart.Priced](one P) int {
        return one.Price() // Price → cart/cart.go#Priced.Price
      }
      func use(order Order, line Line, stack Stack[cart.Item]) {
        order.Total() // Total → cart/total.go#Cart.Total
        order.Lock() // Lock → nothing
        line.Price() // Price → cart/cart.go#Item.Price
        stack.Pop().Price() // Pop → Stack.Pop, Price → cart/cart.go#Item.Price
        First(order.Items).Price() // First → First, Price → cart/cart.go#Item.Price
        for item := range stack.All() { // All → Stack.All
          item.Price() // Price → cart/cart.go#Item.Price
        }
      }
    `,
  }));

test('a conversion is not a call, and yields a value of its type', () =>
  expectCalls({
    'a.go': `
      package a
      type Cents int
      func (c Cents) Round() {}
      func use() {
        price := Cents(3) // Cents → nothing
        price.Round() // Round → Cents.Round
      }
    `,
  }));

const PLATFORMS = {
  'open_linux.go': 'package a\nfunc open() {}\nfunc (f File) lock() {}\n',
  'open_windows.go': 'package a\nfunc open() {}\nfunc (f File) lock() {}\n',
  'fast.go': '//go:build !slow\n\npackage a\nfunc hash() {}\n',
  'slow.go': '//go:build slow\n\npackage a\nfunc hash() {}\n',
  'file.go': `
    package a
    type File struct{}
    func use(f File) {
      open() // open → open_linux.go#open
      f.lock() // lock → open_linux.go#File.lock
      hash() // hash → fast.go#hash
    }
  `,
  'tagged.go': `
    //go:build windows && slow

    package a
    func tagged(f File) {
      open() // open → open_windows.go#open
      f.lock() // lock → open_windows.go#File.lock
      hash() // hash → slow.go#hash
    }
  `,
};

test('a call resolves under the minimal build constraints that include its file', () => expectCalls(PLATFORMS));

test('a definition for another platform keeps the callers that are compiled with it', async () => {
  const { project } = createSandbox({
    ...PLATFORMS,
    'tagged.go': 'package a\n',
    'file_test.go': 'package a\nimport "testing"\nfunc TestUse(t *testing.T) { use(File{}) }\n',
  });
  const { tests } = await project.tests({ targets: ['open_windows.go#open'] });
  expect(tests).toMatchObject([{ file: 'file_test.go', reason: 'may reach use → open' }]);
});
