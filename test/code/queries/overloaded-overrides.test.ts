import { expect, test } from 'vitest';
import { createSandbox } from '../../support/sandbox.js';

/**
 * Each base type has one overload per line on lines 2 to 5, and its subtype overrides the overloads on the same lines.
 */
const FILES = {
  'Base.java':
    'import java.util.List; import m.Item; class Base<T> {\nvoid put(int a) {}\nvoid put(Item a) {}\nvoid put(T a) {}\nvoid put(List<T> a, int b) {} }',
  'Sub.java':
    'import m.*; class Sub extends Base<Long> {\nvoid put(int x) {}\nvoid put(Item x) {}\nvoid put(Long x) {}\nvoid put(java.util.List<Long> x, int y) {} }',
  'm/Item.java': 'package m; public class Item {}',
  'Base.kt':
    'package k; open class Base<T> {\nopen fun put(a: Int) {}\nopen fun put(a: String?) {}\nopen fun put(a: T) {}\nopen fun put(a: Int, b: Int = 1) {}\n}',
  'Sub.kt':
    'package k; class Sub : Base<Long>() {\noverride fun put(a: Int) {}\noverride fun put(a: String?) {}\noverride fun put(a: Long) {}\noverride fun put(a: Int, b: Int) {}\n}',
  'Base.cs':
    'class Base<T> {\npublic virtual void put(int a) {}\npublic virtual void put(int[] a) {}\npublic virtual void put(T a) {}\npublic virtual void put() {} }',
  'Sub.cs':
    'class Sub : Base<long> {\npublic override void put(int a) {}\npublic override void put(int[] a) {}\npublic override void put(long a) {}\npublic override void put() {} }',
  'Base.hpp':
    'struct A {}; struct B {}; using Same = B; struct Base {\nvirtual void put(int) {}\nvirtual void put(const A& a) {}\nvirtual void put(Same a) {}\nvirtual void put(void) {} };',
  'Sub.hpp':
    '#include "Base.hpp"\nstruct Sub : Base { void put(int a) override {}\nvoid put(const A&) override {}\nvoid put(B a) override {}\nvoid put() override {} };',
};

test('an overload is overridden only by a method with the same parameter types', async () => {
  const { project } = createSandbox(FILES);
  for (const extension of ['java', 'kt', 'cs', 'hpp']) {
    for (const line of [2, 3, 4, 5]) {
      const { will } = await project.impact({ targets: [`Base.${extension}:${line}`] });
      expect(will.map((location) => `${location.file}:${location.line}`)).toEqual([`Sub.${extension}:${line}`]);
    }
  }
});

test('a parameter change breaks an override that keeps the old parameters', async () => {
  const sandbox = createSandbox({
    'Base.java': 'class Base { void put(int a) {} void put(String a) {} }',
    'Sub.java': 'class Sub extends Base {\nvoid put(int a) {} }',
    'Other.java': 'class Other extends Base { void put(String a) {} }',
  });
  sandbox.commit();
  sandbox.edit('Base.java', 'int a)', 'int a, int b)');
  expect((await sandbox.project.diff()).will).toMatchObject([
    { file: 'Sub.java', line: 2, relation: 'no longer overrides' },
  ]);
});
