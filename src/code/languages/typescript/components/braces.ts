/** Finds the end of an expression in markup, skipping strings, comments and regular expressions. */
import { matchAtOffset } from './html.js';

const STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/y;
const REGEX = /\/(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\//y;
const BEFORE_OPERAND = /[(,?:&|{[>=!;]|return/y;

/**
 * Returns the offset of the closing brace that matches the opening brace at `open`. `onMarkup` reads nested elements
 * and returns their end offset.
 */
export function findClosingBrace(text: string, open: number, onMarkup?: (offset: number) => number): number {
  const nesting = ['{'];
  let expectsOperand = true;
  for (let position = open + 1; position < text.length; ) {
    const character = text[position]!;
    let next = position + 1;
    if (nesting.at(-1) === '`') {
      if (character === '`') nesting.pop();
      else if (character === '\\') next++;
      else if (character === '{' && text[position - 1] === '$') nesting.push('{');
    } else if (character === '{' || character === '`') nesting.push(character);
    else if (character === '}') nesting.pop();
    else if (character === '<' && expectsOperand && onMarkup) next = Math.max(onMarkup(position), next);
    else if (character === '"' || character === "'" || character === '/') {
      const skipped =
        matchAtOffset(STRING_OR_COMMENT, text, position) ??
        (expectsOperand ? matchAtOffset(REGEX, text, position) : null);
      next = position + (skipped?.[0].length ?? 1);
      if (/^\/[/*]/.test(skipped?.[0] ?? '')) {
        position = next;
        continue;
      }
    }
    if (nesting.length === 0) return position;
    if (character > ' ') {
      const operator = matchAtOffset(BEFORE_OPERAND, text, position)?.[0];
      expectsOperand = operator !== undefined;
      next = Math.max(next, position + (operator?.length ?? 0));
    }
    position = next;
  }
  return text.length;
}
