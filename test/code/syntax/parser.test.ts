import { expect, onTestFinished, test, vi } from 'vitest';
import { Language } from 'web-tree-sitter';
import { initializeParser, loadGrammar } from '../../../src/code/syntax/parser.js';
import { ROOT, SyntaxTree } from '../../../src/code/syntax/syntax-tree.js';

/** The capacity of web-tree-sitter's input buffer, in UTF-16 code units. */
const INPUT_BUFFER_LENGTH = 5119;

test.each([-2, -1, 0])(
  'a surrogate pair at offset %i from the end of the input buffer is one character',
  async (shift) => {
    await initializeParser();
    const grammar = loadGrammar('python');
    const name = 'a\u{20bb7}b';
    const text = `${'\n'.repeat(INPUT_BUFFER_LENGTH + shift - 1)}${name} = 1\n`;
    const { columns, errors } = grammar.parse(text);
    const tree = new SyntaxTree(text, grammar.symbols, columns, errors);
    const nodes = Array.from({ length: tree.getSubtreeEnd(ROOT) - ROOT }, (_, index) => ROOT + index);
    expect(errors).toEqual([]);
    expect(nodes.filter((node) => tree.kind(node) === 'identifier').map((node) => tree.text(node))).toEqual([name]);
  },
);

test('a grammar with an unsupported ABI version is rejected', async () => {
  await initializeParser();
  const getter = vi.spyOn(Language.prototype, 'abiVersion', 'get').mockReturnValue(13);
  onTestFinished(() => getter.mockRestore());
  expect(() => loadGrammar('go')).toThrow('Cannot load grammar go: ABI version is 13, expected 14 or 15');
});
