/**
 * Rewrites a component file as code with the same offsets. Scripts are copied, each template expression becomes a
 * block, and all other text is replaced with spaces. Constructs that cannot be expressed at the same length are listed
 * as operations, in source order.
 */

export type TemplateOperation =
  /** Visits the block that starts at `offset`. */
  | { kind: 'expression'; offset: number }
  /** References a component by its tag, or a name used in a directive. */
  | { kind: 'tag' | 'mention'; name: string; offset: number }
  | { kind: 'open' | 'close' }
  /**
   * Declares the names in `pattern`. `binding` specifies how a simple name's value derives from the preceding
   * expression.
   */
  | { kind: 'declare'; pattern: string; binding?: 'value' | 'item' | 'awaited' }
  | { kind: 'import'; specifier: string; offset: number };

export class ComponentMarkup {
  readonly operations: TemplateOperation[] = [];
  #code = '';

  constructor(readonly text: string) {}

  get code(): string {
    this.#blankTo(this.text.length);
    return this.#code;
  }

  /** Copies the text from `start` to `end`. Calls must be in source order. */
  copyRange(start: number, end: number): void {
    this.#blankTo(start);
    this.#code += this.text.slice(start, end);
  }

  /** Writes `character` at `offset`, which must not be the offset of a line break. */
  writeCharacter(offset: number, character: string): void {
    this.#blankTo(offset);
    if (this.#code.length === offset && offset < this.text.length) this.#code += character;
  }

  /** An object literal in an attribute would be parsed as a nested block, so it is prefixed with `!`. */
  openBlock(open: number): void {
    const isObject = /^=.\s*\{/.test(this.text.slice(open - 1, open + 40));
    const offset = isObject ? open - 1 : open;
    this.operations.push({ kind: 'expression', offset });
    this.writeCharacter(offset, '{');
    this.writeCharacter(open, '!');
  }

  /** Copies the code from `start` to `end` into a block, whose braces replace the characters at `open` and `close`. */
  addExpression(open: number, close: number, start = open + 1, end = close): void {
    this.openBlock(open);
    this.copyRange(start, end);
    this.writeCharacter(close, '}');
  }

  #blankTo(offset: number): void {
    if (offset > this.#code.length)
      this.#code += this.text.slice(this.#code.length, offset).replace(/[^\n]+/g, (run) => ' '.repeat(run.length));
  }
}
