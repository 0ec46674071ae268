import { expect, test } from 'vitest';
import { extractFileFacts, listLinks } from '../../../support/facts.js';
import { expectCalls, listDefinitions, listImports } from '../../../support/graph.js';

const CART = `
  export class Item { price() {} }
  export function items(): Item[] {}
  export function format() {}
`;

test('Vue with script setup', () =>
  expectCalls({
    'cart.ts': CART,
    'Cart.vue': `
      <template>
        <ul @click="save(); save()"> <!-- save → save, save → save -->
          <li :key="item.price()" v-for="(item, index) in items()"> <!-- price → cart.ts#Item.price, items → cart.ts#items -->
            {{ format({ a: { b: 1 } }) }} <!-- format → cart.ts#format -->
          </li>
          <Row #default="{ format }">{{ format() }}</Row> <!-- format → nothing -->
          <input :value="format()"> <!-- format → cart.ts#format -->
          <!-- {{ format() }} --> <!-- format → nothing -->
          <p title="format()" v-pre>{{ format() }}</p> <!-- format → nothing -->
        </ul>
      </template>
      <script setup generic="T extends Array<string>" lang="ts">
      import { format, items } from './cart'
      function save(): void {
        items()[0].price() // items → cart.ts#items, price → cart.ts#Item.price
      }
      </script>
      <style>a { color: format() }</style> <!-- format → nothing -->
    `,
  }));

test("Vue's options API", () =>
  expectCalls({
    'cart.ts': CART,
    'mixin.js': 'export default { methods: { shared() {} } }',
    'Cart.vue': `
      <script>
      import { Item } from './cart'
      import mixin from './mixin'
      export default defineComponent({
        mixins: [mixin],
        data: () => ({ item: new Item() }), // Item → cart.ts#Item
        methods: {
          save() { this.item.price() }, // price → cart.ts#Item.price
        },
        mounted() {
          this.save() // save → default.save
          this.shared() // shared → mixin.js#default.shared
        },
      })
      </script>
      <template><a @click="save()" /></template> <!-- save → default.save -->
    `,
  }));

test("Nuxt's components and functions need no import", async () => {
  const files = {
    'nuxt.config.ts': '',
    'app/composables/cart.ts': 'export function useCart() {}\nfunction hidden() {}',
    'app/components/form/FormField.vue': '<template><p /></template>',
    'app/components/shop/Row.vue': '<template><p /></template>',
    'app/pages/index.vue': `
      <script setup>useCart(); hidden()</script>
      <template><form-field /><LazyShopRow /><NuxtLink /></template>
    `,
    'server/api/cart.ts': 'useCart()',
  };
  expect(await listLinks(files)).toEqual([
    'app/pages/index.vue:1 call useCart → app/composables/cart.ts#useCart',
    'app/pages/index.vue:2 jsx form-field → app/components/form/FormField.vue#default',
    'app/pages/index.vue:2 jsx LazyShopRow → app/components/shop/Row.vue#default',
  ]);
});

test('Svelte', () =>
  expectCalls({
    'cart.ts': CART,
    'Cart.svelte': `
      <script lang="ts">
        import { format, Item, items } from './cart'
      </script>
      <p class="a {format('}')} b">It's {/'/.test(\`\${1}}\`)}</p> <!-- format → cart.ts#format -->
      {#each items() as item, index (item.id)} <!-- items → cart.ts#items -->
        {@const same = item}
        {same.price()} <!-- price → cart.ts#Item.price -->
      {:else}
        <a onclick={() => new Item().price()} {...format()}>a</a> <!-- Item → cart.ts#Item, price → cart.ts#Item.price, format → cart.ts#format -->
      {/each}
      {#await load() then format}{format()}{/await} <!-- format → nothing -->
      {#if a}{:else if format()}{/if} <!-- format → cart.ts#format -->
    `,
  }));

test('Astro', () =>
  expectCalls({
    'cart.ts': CART,
    'Cart.astro': `
      ---
      import { format, items } from './cart'
      items() // items → cart.ts#items
      ---
      {items().map((item) => ( // items → cart.ts#items
        <dt class={format()}>It's<br></dt> <!-- format → cart.ts#format -->
        <dd>{1 < 2 && <b>{item.price()}</b>}</dd> <!-- price → cart.ts#Item.price -->
      ))}
      <script>
        import { format as items } from './cart'
        items() // items → cart.ts#format
      </script>
    `,
  }));

test('tags, directives and stores are references, at their original line numbers', async () => {
  const files = {
    'lib.ts': 'export const count = writable(0)\nexport function fade() {}',
    'Row.svelte': '<p />',
    'Page.svelte': `
      <script>
        import Row from './Row.svelte'
        import { count, fade } from './lib'
      </script>
      <Row transition:fade>{$count}</Row>
    `,
  };
  expect(await listImports(files)).toEqual(['Page.svelte -> Row.svelte', 'Page.svelte -> lib.ts']);
  expect(await listLinks(files)).toEqual([
    'Page.svelte:5 jsx Row → Row.svelte#default',
    'Page.svelte:5 reference fade → lib.ts#fade',
    'Page.svelte:5 reference $count → lib.ts#count',
  ]);
});

test('a component has its props in its signature, and a doc summary', async () => {
  const files = {
    'a.vue': '<script setup lang="ts">\nwithDefaults(defineProps<{ size?: number }>(), { size: 1 })\n</script>',
    'b.svelte': '<script lang="ts">\nlet { size = 1 }: Props = $props()\n</script>',
  };
  expect((await listDefinitions(files)).filter((row) => row.startsWith('+'))).toEqual([
    '+variable default: component(props: { size?: number })',
    '+variable default: component({ size = … }: Props)',
  ]);
  const { definitions } = await extractFileFacts('a.svelte', '<p />\n<!-- @component Shows a row. -->');
  expect(definitions[0].docSummary).toBe('Shows a row.');
});

test.each(['a.vue', 'a.svelte', 'a.astro'])(
  '%s truncated at any offset keeps its line numbers, and does not throw',
  async (path) => {
    const text =
      '---\nlet a\n---\n<script>\nlet b</script>\n<template><A :a="b" v-for="c in d" e={f}>{{ g }}{#each h as i}{j && <K/>}<!-- -->';
    for (let length = 1; length <= text.length; length++) {
      const { definitions } = await extractFileFacts(path, text.slice(0, length));
      expect(definitions.find(({ name }) => name === 'b')?.line ?? 5).toBe(5);
    }
  },
);

test('types propagate through Vue and React state', () =>
  expectCalls({
    'cart.ts': CART,
    'A.vue': `
      <script setup lang="ts">
      import { computed } from 'vue'
      import { items } from './cart'
      const all = computed(() => items()) // items → cart.ts#items
      all.value[0].price() // price → cart.ts#Item.price
      </script>
      <template><p v-for="item in all" :class="{ a, 'b-c': item.price() }" /></template> <!-- price → cart.ts#Item.price -->
    `,
    'a.tsx': `
      import React, { useState } from 'react'
      import { Item } from './cart'
      const [item] = useState(() => new Item()) // Item → cart.ts#Item
      item.price() // price → cart.ts#Item.price
      React.useRef<Item>(null).current.price() // price → cart.ts#Item.price
    `,
  }));
