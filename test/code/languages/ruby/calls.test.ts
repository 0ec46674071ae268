import { expect, test } from 'vitest';
import { listLinks } from '../../../support/facts.js';
import { expectCalls } from '../../../support/graph.js';

const SHAPES = `
  module Shapes
    class Circle
      attr_reader :box
      def initialize = @box = Square.new # new → Shapes.Square
      def self.unit = new # new → Shapes.Circle.initialize
      def area; end
      def scaled = self
    end
    class Ring < Circle
      def hole; end
    end
    class Square
      def area; end
    end
  end
`;

test('constants resolve from the innermost lexical scope, without a require', () =>
  expectCalls({
    'shapes.rb': SHAPES,
    'square.rb': 'class Square; end',
    'a.rb': `
      module Shapes
        class Canvas
          def draw
            Square.new # new → shapes.rb#Shapes.Square
            ::Square.new # new → square.rb#Square
          end
        end
      end
      class Shapes::Frame
        def draw = Square.new # new → square.rb#Square
      end
      Shapes::Frame.new.draw # new → Shapes.Frame, draw → Shapes.Frame.draw
      Shapes::Ring.new # new → shapes.rb#Shapes.Circle.initialize
      Library::Square.new.area # area → nothing
    `,
  }));

test('types propagate through return values, instance variables, blocks and YARD tags', () =>
  expectCalls({
    'shapes.rb': SHAPES,
    'a.rb': `
      module Shapes
        # @param squares [Array<Square>]
        def self.draw(squares, anything)
          Ring.unit.scaled.hole # unit → shapes.rb#Shapes.Circle.unit, scaled → shapes.rb#Shapes.Circle.scaled, hole → shapes.rb#Shapes.Ring.hole
          Ring.new.box.area # new → shapes.rb#Shapes.Circle.initialize, box → shapes.rb#Shapes.Circle.box, area → shapes.rb#Shapes.Square.area
          squares.each { |square| square.area } # area → shapes.rb#Shapes.Square.area
          squares.map { Ring.new }.each(&:hole) # new → shapes.rb#Shapes.Circle.initialize, hole → shapes.rb#Shapes.Ring.hole
          squares.first.send(:area) # area → shapes.rb#Shapes.Square.area
          anything.area # area → maybe shapes.rb#Shapes.Circle.area | shapes.rb#Shapes.Square.area
          Object.const_get(anything).new.hole # hole → maybe shapes.rb#Shapes.Ring.hole
          anything.area if anything.is_a?(Square) # area → shapes.rb#Shapes.Square.area
        end
      end
    `,
  }));

test('a local variable shadows a method, but not inside a def', () =>
  expectCalls({
    'a.rb': `
      def total; end
      total = 1
      total # total → nothing
      def report = total # total → total
    `,
  }));

test('mixins, instance and singleton methods, and super', () =>
  expectCalls({
    'a.rb': `
      module Greets
        def greet; end
        def self.greeting; end
        module ClassMethods
          def greeting; end
        end
      end
      module Finds
        def find; end
      end
      module Util
        module_function
        def pad; end
      end
      class Base < Library::Base
        def greet; end
        def perform; end
      end
      class Child < Base
        include Greets
        extend Finds
        class << self
          def build = find # find → Finds.find
        end
        def greet = super # super → Greets.greet
        def copy = build # build → nothing
      end
      Child.greeting # greeting → Greets.ClassMethods.greeting
      Child.perform # perform → nothing
      Util.pad # pad → Util.pad
    `,
  }));

test('a reopened class has the members of every declaration', () =>
  expectCalls({
    'a_patch.rb': 'module Shop\n  class Cart\n    def empty; end\n  end\nend',
    'cart.rb': 'class Shop::Cart\n  def add = empty # empty → a_patch.rb#Shop.Cart.empty\nend',
    'run.rb': `
      cart = Shop::Cart.new # new → cart.rb#Shop.Cart
      cart.add # add → cart.rb#Shop.Cart.add
      cart.empty # empty → a_patch.rb#Shop.Cart.empty
    `,
  }));

test('a reopened core class gains methods, and remains external', () =>
  expectCalls({
    'core.rb': 'class String\n  def squish; end\nend\nclass Time\n  def self.zone; end\nend',
    'a.rb': `
      'a b'.strip.squish # squish → core.rb#String.squish
      Time.zone # zone → core.rb#Time.zone
      Time.new # new → nothing
    `,
  }));

test('attributes, aliases, structs, associations and scopes', () =>
  expectCalls({
    'a.rb': `
      Point = Struct.new(:x) { def length = x } # x → Point.x
      class Line < Struct.new(:from); def start = from; end # from → Line.from
      class Story < ActiveRecord::Base
        has_many :replies
        attr_accessor :draft
        def publish = self.draft = false # draft= → Story.draft=
        alias release publish # publish → Story.publish
      end
      class Reply < ActiveRecord::Base
        belongs_to :story
        scope :recent, -> { order(:time) }
        delegate :publish, to: :story # publish → Story.publish, story → Reply.story
      end
      Story.find(1).replies.recent.first.story.release # replies → Story.replies, recent → Reply.recent, story → Reply.story, release → Story.release
    `,
  }));

test("RSpec's let, subject and helpers, and modules that a helper file includes", () =>
  expectCalls({
    'shapes.rb': SHAPES,
    'spec/spec_helper.rb': 'include Shapes',
    'spec/ring_spec.rb': `
      RSpec.describe Ring do
        before { @square = Square.new } # new → shapes.rb#Shapes.Square
        it 'has a hole' do
          subject.hole # hole → shapes.rb#Shapes.Ring.hole
          ring.hole # hole → shapes.rb#Shapes.Ring.hole
          @square.area # area → shapes.rb#Shapes.Square.area
          helper # helper → helper
          hole # hole → nothing
        end
        let(:ring) { described_class.unit } # unit → shapes.rb#Shapes.Circle.unit
        def helper; end
      end
    `,
  }));

test('included modules, constants and callbacks are links too', async () => {
  const links = await listLinks({
    'a.rb': `
      module Audits; LIMIT = 1; end
      class Pages < Library::Controller
        include Audits
        before_action :check
        def check = LIMIT
      end
    `,
  });
  expect(links).toEqual([
    'a.rb:3 inherit Audits → Audits',
    'a.rb:4 reference check → Pages.check',
    'a.rb:5 reference LIMIT → Audits.LIMIT',
  ]);
});
