import { expect, test } from 'vitest';
import { expectCalls } from '../../../support/graph.js';
import { createSandbox } from '../../../support/sandbox.js';

const SOURCE = `#if defined(A) && (B > 1)
#define CALL(x) x(1) /* why */
#else
namespace a::b { template <class T, ENABLE_IF(T)> class API Box final : Base<T> { signals: public slots:
  explicit Box(int n = {}) : n_{n} {} operator bool() const NOEXCEPT; ~Box(); enum E { LIST(X) Y OLD };
  int n_ GUARDED_BY(m); } box; }
#endif
typedef struct { void (WINAPI *run)(int new); } job; using namespace a; namespace c = a::b;
TEST_F(Fixture, Case) { EACH(p, all) { va_arg(p, struct job *); } auto [k, v] = (o->*m)(R"(x)" PRIu64); }
`;

test('a truncated or deeply nested file is still parsed', async () => {
  const offsets = [...SOURCE.matchAll(/\w+|\S/g)]
    .map(({ index }) => index)
    .filter((_, tokenIndex) => tokenIndex % 3 === 0);
  const files = Object.fromEntries([
    ...offsets.map((offset) => [`head${offset}.cc`, `int first;\n${SOURCE.slice(0, offset)}`]),
    ...offsets.map((offset) => [`tail${offset}.${offset % 2 ? 'c' : 'h'}`, `int first;\n${SOURCE.slice(offset)}`]),
    ['deep.cc', `int first;\n${'namespace a {\n'.repeat(3000)}`],
    ['long.cc', `int first;\nvoid ${'a::\n'.repeat(3000)}f() { g(${'(\n'.repeat(3000)}); }`],
    ['branches.c', `int first;\n${'#ifdef A\nint a;\n'.repeat(2000)}${'#endif\n'.repeat(2000)}`],
  ]);
  const { rows } = await createSandbox(files).project.export({ what: 'symbols' });
  const parsedFiles = new Set(rows.filter(({ name }) => name === 'first').map(({ file }) => file));
  expect(parsedFiles.size).toBeGreaterThan(0.9 * Object.keys(files).length);
});

test('functions after a missing closing brace are extracted', () =>
  expectCalls({
    'a.c': 'void broken(void) {\n  if (1) {\n}\nint later(void) { return 0; }\n}',
    'b.c': 'int later(void);\nint run(void) { return later(); } // later → a.c#later',
  }));
