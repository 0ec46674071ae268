import { expect, test } from 'vitest';
import { listLinks } from '../../../support/facts.js';
import { expectCalls } from '../../../support/graph.js';

const SHAPES = `
  export interface Shape { area(): number }
  export class Circle implements Shape {
    constructor(readonly radius: number) {}
    static unit() { return new Circle(1) } // Circle → Circle.constructor
    area() { return 3 }
    scaled(): this { return this }
  }
  export class Ring extends Circle { hole() {} }
  export class Square { area() { return 4 } }
`;

test('scopes, shadowing and hoisting', () =>
  expectCalls({
    'a.ts': `
      function run() {}
      function outer(callback: () => void) {
        const later = () => run() // run → outer.run
        function run() {}
        callback() // callback → nothing
      }
      function other(run) {
        run() // run → nothing
      }
      run() // run → run
    `,
  }));

test('declared, constructed, returned and awaited types, through chains', () =>
  expectCalls({
    'shapes.ts': SHAPES,
    'a.ts': `
      import { Circle, Ring, type Shape } from './shapes.js'
      async function load() { return new Ring(1) } // Ring → shapes.ts#Circle.constructor
      async function draw(shape: Shape) {
        shape.area() // area → shapes.ts#Shape.area
        new Ring(2) // Ring → shapes.ts#Circle.constructor
        Circle.unit().area() // unit → shapes.ts#Circle.unit, area → shapes.ts#Circle.area
        ;(await load()).scaled().hole() // load → load, scaled → shapes.ts#Circle.scaled, hole → shapes.ts#Ring.hole
        if (shape instanceof Ring) shape.area() // area → shapes.ts#Circle.area
      }
    `,
  }));

test('types propagate through containers, generics and callbacks', () =>
  expectCalls({
    'shapes.ts': SHAPES,
    'a.ts': `
      import { Circle, Square } from './shapes'
      class Box<T> { constructor(private item: T) {} get(): T { return this.item } }
      declare function make<T>(type: new () => T): T
      function use(list: Circle[], byName: Map<string, Square>, table: Record<string, Circle>) {
        list.map((circle) => circle.area()) // area → shapes.ts#Circle.area
        list.map(() => new Square())[0].area() // Square → shapes.ts#Square, area → shapes.ts#Square.area
        for (const [, square] of byName) square.area() // area → shapes.ts#Square.area
        table[name].area() // area → shapes.ts#Circle.area
        new Box(new Square()).get().area() // Box → Box.constructor, Square → shapes.ts#Square, get → Box.get, area → shapes.ts#Square.area
        make(Square).area() // make → make, area → shapes.ts#Square.area
        byName.get('a') // get → nothing
      }
    `,
  }));

test('an unknown receiver lists its candidates, and never a mock', () =>
  expectCalls({
    'shapes.ts': 'export class A { area() {} }\nexport class B { area() {} }',
    'test/mock.ts': 'export class Mock { area() {} }',
    'a.ts': `
      import { A, B } from './shapes'
      import { shape } from 'library'
      function use(anything, either: A | B) {
        anything.area() // area → maybe shapes.ts#A.area | shapes.ts#B.area
        either.area() // area → maybe shapes.ts#A.area | shapes.ts#B.area
        shape.area() // area → nothing
      }
    `,
  }));

test('a variable assigned in beforeEach', () =>
  expectCalls({
    'shapes.ts': SHAPES,
    'a.test.ts': `
      import { Square } from './shapes'
      describe('square', () => {
        let square
        it('has an area', () => square.area()) // area → shapes.ts#Square.area
        beforeEach(() => { square = new Square() }) // Square → shapes.ts#Square
      })
    `,
  }));

test('barrels, renames, default re-exports and aliases, with a cycle', () =>
  expectCalls({
    'core.ts': "export * from './index'\nexport function real() {}\nexport default function main() {}",
    'index.ts':
      "export * from './core'\nexport { default as start, real as renamed } from './core'\nexport * as all from './core'",
    'a.ts': `
      import { all, missing, real, renamed, start } from './index'
      const alias = real
      alias() // alias → core.ts#real
      renamed() // renamed → core.ts#real
      start() // start → core.ts#main
      all.real() // real → core.ts#real
      missing() // missing → nothing
    `,
  }));

test('CommonJS, prototypes and JSDoc', () =>
  expectCalls({
    'queue.js': `
      function Queue() { this.log = new Log() } // Log → Log
      Queue.prototype.push = function () {
        this.log.note() // note → Log.note
      }
      class Log { note() {} }
      module.exports = Queue
    `,
    'util.js': 'exports.pad = function () {}\nmodule.exports.trim = () => exports.pad() // pad → pad',
    'object.js': 'function one() {}\nmodule.exports = { one, two() {} }',
    'a.js': `
      const Queue = require('./queue')
      const { one, two } = require('./object')
      new Queue().push() // Queue → queue.js#Queue, push → queue.js#Queue.push
      require('./util').trim() // trim → util.js#trim
      one() // one → object.js#one
      two() // two → object.js#two
      /** @param {Queue[]} queues */
      function first(queues) { queues[0].push() } // push → queue.js#Queue.push
    `,
  }));

test('members added to a replaced module.exports, to nested objects and by computed names', () =>
  expectCalls({
    'start.js': 'function helper() {}\nmodule.exports = function () {}\nmodule.exports.helper = helper',
    'util.js': `
      exports.array = {}
      exports.array.unique = function () {}
      exports.Stack = function () {}
      exports.Stack.prototype.pop = function () {}
      exports.Stack.prototype[Symbol.iterator] = function () {
        this.pop() // pop → Stack.pop
      }
    `,
    'a.js': `
      const start = require('./start')
      const util = require('./util')
      start() // start → start.js#default
      start.helper() // helper → start.js#helper
      util.array.unique() // unique → util.js#array.unique
      new util.Stack().pop() // Stack → util.js#Stack, pop → util.js#Stack.pop
    `,
  }));

test('type guards, mapped types, initial values and members of a local function', () =>
  expectCalls({
    'shapes.ts': SHAPES,
    'a.ts': `
      import { isEqual } from 'library'
      import { Circle, Ring, Square } from './shapes'
      declare function isRing(value: unknown): value is Ring
      declare function isLarge(value: unknown): boolean
      function use(circle: Circle) {
        if (isRing(circle)) circle.hole() // isRing → isRing, hole → shapes.ts#Ring.hole
        if (isLarge(circle)) circle.area() // isLarge → isLarge, area → shapes.ts#Circle.area
        if (isEqual(circle, 1)) circle.area() // area → shapes.ts#Circle.area
      }
      const visitors: { [kind in string]: (square: Square) => void } = {
        plain: (square) => square.area(), // area → shapes.ts#Square.area
      }
      class Canvas {
        shape = new Square() // Square → shapes.ts#Square
        isFull() { return 1 + -this.shape!.area() } // area → shapes.ts#Square.area
        set(anything) { this.shape = anything }
        isEmpty() { return !this.shape.area!() } // area → shapes.ts#Square.area
      }
      function debounce() {
        const run = () => {}
        run.cancel = () => {}
        return run
      }
      debounce().cancel() // debounce → debounce, cancel → debounce.run.cancel
    `,
  }));

test('a constructor that is exported and extended above its declaration', () =>
  expectCalls({
    'queue.js': `
      exports = module.exports = Queue
      exports.Base = Base
      util.inherits(Queue, Base)
      Queue.prototype.push = function () {
        this.emit() // emit → Base.emit
      }
      function Queue() {}
      function Base() {}
      Base.prototype.emit = function () {}
    `,
    'a.js': `
      const Queue = require('./queue')
      new Queue().push() // Queue → queue.js#Queue, push → queue.js#Queue.push
      new Queue.Base() // Base → queue.js#Base
    `,
  }));

test("a mapped type's `as` clause refers to its types", async () => {
  const links = await listLinks({ 'a.ts': 'type Name<K> = K\ntype Api<T> = { [K in keyof T as Name<K>]: 1 }' });
  expect(links).toEqual(['a.ts:2 type Name → Name']);
});

test("fields that a constructor or its prototype's methods assign, also through `self`", () =>
  expectCalls({
    'a.js': `
      class Log { note() {} }
      function Queue() {
        var self = this
        self.log = new Log() // Log → Log
        this.later = null
      }
      Queue.prototype.open = function () { this.later = new Log() } // Log → Log
      Queue.prototype.push = function () {
        this.log.note() // note → Log.note
        this.later.note() // note → Log.note
      }
    `,
  }));

test('a recursive type with many fields does not stall inference', () =>
  expectCalls({
    'a.ts': `
      type Schema = { ${Array.from({ length: 80 }, (_, index) => `part${index}?: Schema`).join('; ')} }
      class Report { print() {} }
      declare function check<T>(schema: Schema, result: T): T
      function use(schema: Schema) {
        check(schema, new Report()).print() // check → check, Report → Report, print → Report.print
      }
    `,
  }));
