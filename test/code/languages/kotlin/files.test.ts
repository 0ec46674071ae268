import { expect, test } from 'vitest';
import { extractFileFacts } from '../../../support/facts.js';
import { expectCalls, listDefinitions, listImports } from '../../../support/graph.js';
import { createSandbox } from '../../../support/sandbox.js';

test('imports resolve functions and aliases, and common code links to the `expect` declaration', async () => {
  const files = {
    'src/androidMain/Clock.kt': 'package time\nactual fun now() = 1',
    'src/commonMain/Clock.kt': 'package time\nexpect fun now(): Int',
    'src/commonMain/Span.kt': 'package time\nclass Span',
    'src/commonTest/Use.kt': `
      package app
      import time.now
      import time.Span as Length
      val a = now() // now → src/commonMain/Clock.kt#now
      val b = Length() // Length → src/commonMain/Span.kt#Span
    `,
  };
  await expectCalls(files);
  expect(await listImports(files)).toContain('src/commonTest/Use.kt -> src/commonMain/Span.kt');
});

test('signatures omit annotations, bodies and initializers', async () => {
  const source = `
    @Entity
    data class A<T>(val id: Int = 7, name: String) : B<T>(name) {
      constructor() : this(1, "a")
      private val secret = "s"
      fun \`a b\`(x: Int = 3) = x
    }
    enum class Mode { ON }
    typealias Name = String
  `;
  expect(await listDefinitions({ 'A.kt': source })).toEqual([
    '+class A: data class A<T>(val id: Int = …, name: String) : B<T>()',
    '+property A.id: val id: Int',
    '+constructor A.A: constructor()',
    'property A.secret: private val secret',
    '+method A.a b: fun `a b`(x: Int = …)',
    '+enum Mode: enum class Mode',
    '+variant Mode.ON: ON',
    '+type Name: typealias Name = String',
  ]);
});

test('annotated functions and spec blocks are test cases', async () => {
  const { project } = createSandbox({
    'src/main/Sum.kt': 'fun add() {}',
    'src/test/ASpec.kt': 'class ASpec : StringSpec({\n  "adds up" { add() }\n  "idles" { }\n})',
    'src/test/BTest.kt': 'class BTest {\n  @Test\n  fun `adds too`() { add() }\n}',
  });
  const { tests } = await project.tests({ targets: ['add'] });
  expect(tests.map(({ cases }) => cases)).toEqual([['adds up'], ['adds too']]);
});

test('else if continues a chain, and does not nest', async () => {
  const { functions } = await extractFileFacts('a.kt', 'fun f(a: Int) = if (a > 1) 1 else if (a > 0) 2 else 3\n');
  expect(functions).toMatchObject([{ parameters: 1, cyclomatic: 3, nesting: 1 }]);
});
