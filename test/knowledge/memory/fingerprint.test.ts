import { expect, test } from 'vitest';
import { normalizeCode } from '../../../src/knowledge/memory/code-fingerprint.js';
import { createSandbox, INITIALIZED_PROJECT } from '../../support/sandbox.js';

test.each([
  ['a.py', 'for x in xs:\n    send(x)\n    commit()\n', 'for x in xs:\n    send(x)\ncommit()\n'],
  ['a.py', 'x = (1,)', 'x = (1)'],
  ['a.py', 'x = {"q":\n  """select 1"""\n}', 'x = {"q":\n  """select 2"""\n}'],
  ['a.yml', 'a:\n  b: 1\n  c: 2\n', 'a:\n  b: 1\nc: 2\n'],
  ['a.yml', 'url: https://a.invalid/#one', 'url: https://a.invalid/#two'],
  ['a.yml', 'body: |\n  # One\nb: 1', 'body: |\n  # Two\nb: 1'],
  ['a.sh', 'echo ${name#one}', 'echo ${name#two}'],
  ['a.sh', 'echo "$name"', "echo '$name'"],
  ['a.sh', 'rm -rf "$a" /b', 'rm -rf "$a"/b'],
  ['a.sh', 'a= "b"', 'a="b"'],
  ['a.sh', 'rm "$a" \\\n/b', 'rm "$a"\\\n/b'],
  ['a.yml', 'run: rm -rf "$a" /b', 'run: rm -rf "$a"/b'],
  ['a.yml', 'run: rm -rf $(a) {b,c} /d', 'run: rm -rf $(a) {b,c}/d'],
  ['Dockerfile', 'RUN rm -rf "$a" /b', 'RUN rm -rf "$a"/b'],
  ['Makefile', 'a:\n\trm -rf "$(a)" /b', 'a:\n\trm -rf "$(a)"/b'],
  ['Makefile', 'DIR = /a \n', 'DIR = /a\n'],
  ['a.sh', 'cp a /b', 'cp a/ b'],
  ['a.sh', 'cat <<EOF\n# one\nEOF', 'cat <<EOF\n# two\nEOF'],
  ['a.sh', '#!/bin/sh\na', '#!/bin/bash\na'],
  ['Dockerfile', 'ADD https://one.invalid/a /a', 'ADD https://two.invalid/a /a'],
  ['Makefile', 'a:\n\tb\n\tc', 'a:\n\tb\nc'],
  ['a.conf', 'include a/*.one; include b/*/c', 'include a/*.two; include b/*/c'],
  ['a.pug', 'ul\n  li\n  li', 'ul\n  li\n    li'],
  ['a.md', 'See https://one.invalid', 'See https://two.invalid'],
  ['a.css', 'a { b: url(//one.invalid) }', 'a { b: url(//two.invalid) }'],
  ['a.css', 'a .b {}', 'a.b {}'],
  ['a.tsx', '<a>https://one.invalid</a>', '<a>https://two.invalid</a>'],
  ['a.ts', 'x = /^a:\\/\\//.test(one)', 'x = /^a:\\/\\//.test(two)'],
  ['a.ts', 'x = `${a ? `https://one` : b}`', 'x = `${a ? `https://two` : b}`'],
  ['a.ts', 'return x', 'return\nx'],
  ['a.ts', 'for (a;;) {}', 'for (;a;) {}'],
  ['a.go', '//go:build linux\npackage a', '//go:build darwin\npackage a'],
  ['a.rs', 'fn f() { g() }', 'fn f() { g(); }'],
  ['a.rs', 'r#"a " // one"#', 'r#"a " // two"#'],
  ['a.rb', 'x = <<~SQL\n  a #{one}\n  # b\nSQL', 'x = <<~SQL\n  a #{one}\n  # c\nSQL'],
  ['a.rb', 'x = "#{a}"', "x = '#{a}'"],
  ['a.php', '$a = "b\n // one";', '$a = "b\n // two";'],
  ['a.cs', 'a = @"b\n // one";', 'a = @"b\n // two";'],
  ['a.cpp', 'a = R"(\n // one)";', 'a = R"(\n // two)";'],
])('%s: %j differs from %j', (path, before, after) => {
  expect(normalizeCode(after, path)).not.toBe(normalizeCode(before, path));
});

test.each([
  [
    'a.py',
    "def f(a, b):\n  return g(a, 'x')\n",
    'def f(\n    a,\n    b,\n):\n    """Doc."""\n\n# c\n    return g(a, "x")  # d\n',
  ],
  ['a.py', 'if a:\n    f(b)\n    x = 1 + 2', 'if a:\n\tf(\n\t\tb,\n\t)\n\tx = 1 + \\\n  2'],
  ['a.yml', "a:\n  b: 'c'\n  d: it's\n", '# e\na:\n\n    b: "c" # f\n    d: it\'s # g\n'],
  ['a.sh', 'if a; then\n  b  "c"\nfi', '# d\nif a; then\n\tb \\\n "c" # e\nfi\n'],
  ['a.yml', 'a: [b,"c",{d: e}]', 'a: [ b, "c", { d: e } ]'],
  ['Dockerfile', 'FROM a\nRUN b', '# c\nFROM a \n\nRUN b\n'],
  ['a.ts', "f(x => { g('a'); return })", '/** b */\nf((x) => {\n  g("a"); // c\n  return;\n},\n);'],
  ['a.tsx', '<a b={c} />', '<a\n  b={/* d */ c}\n/> // e'],
  ['a.json', '{"a":[1,2]}', '{\n  "a": [1, 2]\n}\n'],
  ['a.rs', "fn f<'a>(a: &'a str) {}", "/// b\nfn f<'a>(\n    a: &'a str,\n) {}"],
  ['a.rb', "a << b\nc('d')", 'a << b # e\nc("d")'],
  ['a.sql', 'select a from b', '-- c\nselect a\nfrom b'],
  ['a.md', 'One two three.', 'One two\nthree.\n'],
])('%s: %j equals %j', (path, before, after) => {
  expect(normalizeCode(after, path)).toBe(normalizeCode(before, path));
});

test('a dedent, a URL and a binary edit each outdate a memory', async () => {
  const sandbox = createSandbox({
    ...INITIALIZED_PROJECT,
    'pay.py': 'def pay(xs):\n    for x in xs:\n        send(x)\n        commit()\n',
    Dockerfile: 'ADD https://one.invalid/a /a\n',
    'logo.bin': Buffer.from([0, 0xfe]),
  });
  const about = ['pay.py#pay', 'Dockerfile', 'logo.bin'];
  const { path } = await sandbox.project.memoryAdd({ title: 'Commit each payment', about });
  // Fingerprints are stored in users' records, so changing these values requires a new fingerprint version.
  expect(sandbox.read(path).match(/v2-\S+/g)).toMatchInlineSnapshot(`
    [
      "v2-52eccd8015-52eccd8015",
      "v2-b8e587769a",
      "v2-ea6f5a2954",
    ]
  `);
  expect((await sandbox.project.memoryList({ outdated: true })).records).toEqual([]);
  sandbox.edit('pay.py', '        commit', '    commit');
  sandbox.edit('Dockerfile', 'one', 'two');
  sandbox.write({ 'logo.bin': Buffer.from([0, 0xff]) });
  expect((await sandbox.project.memoryList({ outdated: true })).records).toMatchObject([{ changedCitations: about }]);
});

test('a memory about a glob is outdated only by the files that match it', async () => {
  const sandbox = createSandbox({ ...INITIALIZED_PROJECT, 'src/a.py': 'a = 1', 'src/b.txt': 'b' });
  await sandbox.project.memoryAdd({ title: 'Python only', about: ['src/*.py'] });
  sandbox.write({ 'src/b.txt': 'c' });
  expect((await sandbox.project.memoryList({ outdated: true })).records).toEqual([]);
  sandbox.write({ 'src/a.py': 'a = 2' });
  expect((await sandbox.project.memoryList({ outdated: true })).records).toHaveLength(1);
});
