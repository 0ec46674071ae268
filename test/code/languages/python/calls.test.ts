import { test } from 'vitest';
import { expectCalls } from '../../../support/graph.js';

const SHAPES = `
  class Shape:
      def __init__(self): ...
      def area(self): ...
      def scaled(self):
          return self
      @classmethod
      def unit(cls):
          return cls()
  class Circle(Shape):
      def area(self): ...
      def append(self): ...
  class Square(Shape):
      def area(self): ...
`;

test('scopes and shadowing', () =>
  expectCalls({
    'a.py': `
      def run(): ...
      def outer():
          def later():
              run() # run → outer.run
          def run(): ...
      def other(run):
          run() # run → nothing
      class Job:
          def run(self):
              run() # run → run
      [run for run in range(3)]
      run() # run → run
    `,
  }));

test('self, super and method resolution order', () =>
  expectCalls({
    'a.py': `
      class Base:
          def save(self): ...
      class Left(Base): ...
      class Right(Base):
          def save(self): ...
      class Both(Left, Right):
          def __init__(self):
              self.other = Base() # Base → Base
          def store(self):
              self.save() # save → Right.save
              super().save() # save → Right.save
              self.other.save() # save → Base.save
    `,
  }));

test('types are inferred without annotations', () =>
  expectCalls({
    'shapes.py': SHAPES,
    'a.py': `
      from contextlib import contextmanager
      from shapes import Circle, Square
      def make():
          return Circle() # Circle → shapes.py#Shape.__init__
      @contextmanager
      def drawn():
          yield Square() # Square → shapes.py#Shape.__init__
      async def load():
          return {'a': make()} # make → make
      async def use(flag, unknown):
          make().scaled().area() # make → make, scaled → shapes.py#Shape.scaled, area → shapes.py#Circle.area
          Square.unit().area() # unit → shapes.py#Shape.unit, area → shapes.py#Square.area
          with drawn() as square: # drawn → drawn
              square.area() # area → shapes.py#Square.area
          for name, each in (await load()).items(): # load → load
              each.area() # area → shapes.py#Circle.area
          either = Circle() if flag else Square() # Circle → shapes.py#Shape.__init__, Square → shapes.py#Shape.__init__
          either.area() # area → maybe shapes.py#Circle.area | shapes.py#Square.area
          unknown.scaled() # scaled → maybe shapes.py#Shape.scaled
          [].append(1) # append → nothing
    `,
  }));

test('annotations, generics and narrowing', () =>
  expectCalls({
    'shapes.py': SHAPES,
    'a.py': `
      import typing as t
      from shapes import Circle, Shape, Square
      T = t.TypeVar('T')
      class Box(t.Generic[T]):
          def get(self) -> T: ...
      def first[U](items: list[U]) -> U: ...
      def use(shape: Shape, box: 'Box[Circle] | None', squares: t.List[Square], kind: type[Circle]):
          shape.area() # area → shapes.py#Shape.area
          box.get().area() # get → Box.get, area → shapes.py#Circle.area
          first(squares).area() # first → first, area → shapes.py#Square.area
          sorted(squares, key=lambda each: each.area()) # area → shapes.py#Square.area
          kind().area() # kind → shapes.py#Shape.__init__, area → shapes.py#Circle.area
          t.cast(Square, shape).area() # area → shapes.py#Square.area
          match shape:
              case Square():
                  shape.area() # area → shapes.py#Square.area
          if not isinstance(shape, Circle):
              return
          shape.area() # area → shapes.py#Circle.area
    `,
  }));

test('an optional parameter has the type of its fallback value', () =>
  expectCalls({
    'shapes.py': SHAPES,
    'a.py': `
      from threading import Thread
      from shapes import Circle, Square
      class Painter(Thread):
          def __init__(self, given, kind=None, shape=None, other=None):
              if shape is None:
                  shape = Square() # Square → shapes.py#Shape.__init__
              shape.area() # area → shapes.py#Square.area
              other.scaled() # scaled → maybe shapes.py#Shape.scaled
              self.made = (kind or Circle)()
              self.given = given
              Painter.shared = Square() # Square → shapes.py#Shape.__init__
          def paint(self):
              self.made.area() # area → shapes.py#Circle.area
              self.given.scaled() # scaled → maybe shapes.py#Shape.scaled
              self.shared.area() # area → shapes.py#Square.area
    `,
  }));

test('keyword arguments select overloads, decorators change types, and yield has the send type', () =>
  expectCalls({
    'shapes.py': SHAPES,
    'a.py': `
      from typing import Callable, Generator, overload
      from shapes import Circle, Square
      @overload
      def shaped(function: Callable) -> Circle: ...
      @overload
      def shaped(name: str = '', **options) -> Callable[[Callable], Square]: ...
      def shaped(*args, **options): ...
      @shaped
      def round(): ...
      @shaped(size=2) # shaped → shaped as def shaped(*args, **options)
      def angular(): ...
      round.area() # area → shapes.py#Circle.area
      angular.area() # area → shapes.py#Square.area
      angular() # angular → angular
      def exchange() -> Generator[Circle, Square, None]:
          answer = yield Circle() # Circle → shapes.py#Shape.__init__
          answer.area() # area → shapes.py#Square.area
    `,
  }));

test('production code is never linked to a mock by name', () =>
  expectCalls({
    'pay.py': `
      def pay(gateway):
          gateway.charge() # charge → nothing
    `,
    'tests/fakes.py': `
      class FakeGateway:
          def charge(self): ...
    `,
  }));

test('a parameter has the type that its pytest fixture returns', () =>
  expectCalls({
    'shapes.py': SHAPES,
    'conftest.py': `
      import pytest
      from shapes import Circle
      pytest_plugins = ['tests.plugin']
      @pytest.fixture
      def shape():
          yield Circle() # Circle → shapes.py#Shape.__init__
    `,
    'tests/plugin.py': `
      import pytest
      from shapes import Square
      @pytest.fixture(name='tile')
      def make_tile():
          return Square() # Square → shapes.py#Shape.__init__
    `,
    'tests/test_a.py': `
      import pytest
      def test_area(shape, tile):
          shape.area() # area → shapes.py#Circle.area
          tile.area() # area → shapes.py#Square.area
      @pytest.mark.parametrize('shape', load())
      def test_given(shape):
          shape.scaled() # scaled → maybe shapes.py#Shape.scaled
    `,
    'tests/test_b.py': `
      import pytest
      from shapes import Square
      @pytest.fixture
      def shape(shape):
          shape.area() # area → shapes.py#Circle.area
          return Square() # Square → shapes.py#Shape.__init__
      def test_area(shape):
          shape.area() # area → shapes.py#Square.area
    `,
  }));
