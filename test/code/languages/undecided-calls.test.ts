import { test } from 'vitest';
import { expectCalls } from '../../support/graph.js';

test('overloads that differ only in a literal type keep every return type as a candidate', () =>
  expectCalls({
    'a.py': `
      from typing import Literal, overload
      class A:
          def run(self): pass
      class B:
          def run(self): pass
      @overload
      def create(kind: Literal['a']) -> A: ...
      @overload
      def create(kind: Literal['b']) -> B: ...
      def create(kind): return kind
      create('b').run() # create → create as def create(kind), run → maybe A.run | B.run
    `,
    'a.ts': `
      class A { run() {} }
      class B { run() {} }
      function create(kind: 'a'): A
      function create(kind: 'b'): B
      function create(kind: string, count: number): B
      function create(kind: any): any { return kind }
      create('b').run() // create → create as function create(kind: any): any, run → maybe A.run | B.run
      create('b', 1).run() // create → create as function create(kind: any): any, run → B.run
    `,
  }));

test('a prepended module precedes the class in method lookup, and super skips it', () =>
  expectCalls({
    'a.rb': `
      module Loud
        def speak; end
        def shout; end
      end
      class Animal
        def speak; end
        def shout; end
      end
      class Dog < Animal
        prepend Loud
        def speak
          super # super → Animal.speak
        end
      end
      Dog.new.speak # new → Dog, speak → maybe Dog.speak | Loud.speak
      Dog.new.shout # new → Dog, shout → Loud.shout
    `,
  }));
