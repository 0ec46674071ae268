import { expect, test } from 'vitest';
import { expectCalls, listDefinitions, listImports } from '../../../support/graph.js';
import { createSandbox } from '../../../support/sandbox.js';

const createPom = (name, ...dependencies) =>
  `<project><artifactId>${name}</artifactId>${dependencies.map((dependency) => `<dependency><artifactId>${dependency}</artifactId></dependency>`)}</project>`;

test('single-type, wildcard and static imports', async () => {
  const files = {
    'lib/Path.java':
      'package lib; public class Path { public static Path of() { return null; } public void walk() {} }',
    'lib/Unused.java': 'package lib; public class Unused {}',
    'util/Text.java': 'package util; public class Text { public static void trim() {} public static class Span {} }',
    'app/Main.java': `
      package app;
      import java.nio.file.*;
      import lib.*;
      import static util.Text.trim;
      class Main {
        void run() {
          Path.of().walk(); // of → lib/Path.java#Path.of, walk → lib/Path.java#Path.walk
          trim(); // trim → util/Text.java#Text.trim
          new util.Text.Span(); // Span → util/Text.java#Text.Span
        }
      }
    `,
  };
  await expectCalls(files);
  expect(await listImports(files)).toEqual(['app/Main.java -> lib/Path.java', 'app/Main.java -> util/Text.java']);
});

test('a class that two projects define resolves to the declared dependency', () =>
  expectCalls({
    'a/pom.xml': createPom('a'),
    'a/src/p/Store.java': 'package p; public class Store { void save() {} }',
    'b/pom.xml': createPom('b'),
    'b/src/p/Store.java': 'package p; public class Store { void save() {} }',
    'c/pom.xml': createPom('c', 'b'),
    'c/src/p/Use.java':
      'package p; class Use { void run(Store s) { s.save(); } } // save → b/src/p/Store.java#Store.save',
  }));

test('signatures omit annotations, bodies and initializers', async () => {
  const source = `
    public class A<T> extends B {
      @Inject private int x = 1, y;
      public A(@Nullable String s) {}
      protected static <R> R map(T... items) throws E { return null; }
      enum Mode { ON }
    }
  `;
  expect(await listDefinitions({ 'A.java': source })).toEqual([
    '+class A: class A<T> extends B',
    'field A.x: private int x',
    'field A.y: private int y',
    '+constructor A.A: A(String s)',
    '+method A.map: protected static <R> R map(T... items) throws E',
    '+enum A.Mode: enum Mode',
    '+variant A.Mode.ON: ON',
  ]);
});

test("annotated methods are test cases, and a library's unused non-public method is dead code", async () => {
  const { project } = createSandbox({
    'src/main/Sum.java': 'public class Sum { public void add() {} public void offered() {} void forgotten() {} }',
    'src/test/SumTest.java': `
      class SumTest {
        @Test void adds() { new Sum().add(); }
        @ParameterizedTest void addsMany() { new Sum().add(); }
        @Test void idles() {}
      }
    `,
  });
  const { tests } = await project.tests({ targets: ['Sum.add'] });
  expect(tests.map(({ cases }) => cases)).toEqual([['adds', 'addsMany']]);
  const { dead } = await project.graphDead({});
  expect(dead.map(({ id }) => id)).toEqual(['src/main/Sum.java#Sum.forgotten']);
});
