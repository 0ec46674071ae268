import { expect, test } from 'vitest';
import { extractFileFacts } from '../../../support/facts.js';
import { listDefinitions, listImports } from '../../../support/graph.js';
import { createSandbox } from '../../../support/sandbox.js';

test('common forms of require', async () => {
  const targets = ['lib/shop.rb', 'test/helper.rb', 'test/near.rb', 'lib/shop/json.rb', 'lib/shop/tax.rb'];
  const imports = await listImports({
    ...Object.fromEntries([...targets, 'lib/shop/cart.rb'].map((path) => [path, ''])),
    'test/a.rb': `
      require 'shop'
      require "helper"
      require 'json'
      require_relative 'near'
      require File.expand_path('../../lib/shop/json', __FILE__)
      require "#{__dir__}/../lib/shop/tax.rb"
      autoload :Cart, 'shop/cart'
    `,
  });
  expect(imports).toEqual([...targets, 'lib/shop/cart.rb (lazy)'].map((target) => `test/a.rb -> ${target}`));
});

test('definitions, without bodies or initial values', async () => {
  const definitions = await listDefinitions({
    'a.rb': `
      module Shop
        class Cart < Base
          LIMIT = 3
          attr_accessor :items
          def initialize(size = 1, strict: true, &block); end
          def self.größe; end
          def == other; end
          def listed; end
          private :listed
          private def marked; end
          private
          def hidden; end
        end
      end
      Error = Class.new(StandardError)
    `,
  });
  expect(definitions).toMatchInlineSnapshot(`
    [
      "+namespace Shop: module Shop",
      "+class Shop.Cart: class Cart < Base",
      "+field Shop.Cart.LIMIT: LIMIT",
      "+method Shop.Cart.items: attr_accessor :items",
      "method Shop.Cart.items=: attr_accessor :items",
      "+constructor Shop.Cart.initialize: def initialize(size = …, strict: …, &block)",
      "+method Shop.Cart.größe: def self.größe",
      "+method Shop.Cart.==: def ==(other)",
      "method Shop.Cart.listed: def listed",
      "method Shop.Cart.marked: def marked",
      "method Shop.Cart.hidden: def hidden",
      "+class Error: class Error < StandardError",
    ]
  `);
});

test('a class that a framework may discover is not high-confidence dead code', async () => {
  const sandbox = createSandbox({
    'app/jobs/mod/sweep.rb': 'class Mod::Sweep < Library::Job; end',
    'app/policies/song_policy.rb': 'class SongPolicy; end',
    'app/models/leftover.rb': 'class Leftover; end',
  });
  const highConfidenceSymbols = sandbox.json('graph', 'dead').dead.filter(({ confidence }) => confidence === 'high');
  expect(highConfidenceSymbols.map(({ id }) => id)).toEqual(['app/models/leftover.rb#Leftover']);
});

test('doc summaries come from comments, including at the start of a body', async () => {
  const { definitions } = await extractFileFacts(
    'a.rb',
    `
      # frozen_string_literal: true

      # Holds what is bought.
      class Cart
        # Public: Adds an item. Twice.
        def add; end
      end
    `,
  );
  expect(definitions.map(({ docSummary }) => docSummary)).toEqual(['Holds what is bought.', 'Adds an item.']);
});

test('test cases of RSpec and minitest are detected', async () => {
  const { tests } = await extractFileFacts(
    'a_test.rb',
    `
      describe Cart do
        before { }
        context('when empty') { it('is free') { } }
      end
      class CartTest < Minitest::Test
        def setup; end
        def test_adds; end
        test 'removes' do end
      end
      class Cart < Base
        def test_mode; end
        before { }
      end
    `,
  );
  expect(tests.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    'suite Cart',
    'hook before',
    'suite when empty',
    'case is free',
    'hook setup',
    'case test_adds',
    'case removes',
  ]);
});

test('method metrics are computed', async () => {
  const { functions } = await extractFileFacts('a.rb', 'def f(a, b)\n  while a\n    g if a && b\n  end\nend');
  expect(functions).toMatchObject([{ parameters: 2, cyclomatic: 4, nesting: 2 }]);
});
