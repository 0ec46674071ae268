/**
 * Evaluates `.gitattributes` files like `git check-attr`, but only from their text, so that the result is the same in
 * every checkout.
 */
import ignore from 'ignore';
import { getDirectory, isInside } from '../../util/paths.js';

/** The value of a git attribute: its assigned string, true if set, false if unset, or undefined if unspecified. */
export type AttributeValue = string | boolean | undefined;
type AttributeAssignment = [name: string, value: AttributeValue];

interface AttributeLine {
  directory: string;
  pattern: string;
  /** The attribute assignments in reverse order, because the last assignment takes precedence. */
  assignments: AttributeAssignment[];
}

const LINE = /^[ \t]*(?:"((?:[^"\\\n]|\\.)*)"|([^#\s]\S*))(.*)/gm;
const MACRO_PREFIX = '[attr]';
const CONTROL_ESCAPES: Record<string, string> = { t: '\t', n: '\n', r: '\r' };

/** Decodes C-style quoting, in which octal escapes are UTF-8 bytes. */
function unquotePattern(quoted: string): string {
  return quoted.replace(/((?:\\[0-7]{3})+)|\\(.)/g, (_, octets: string | undefined, character: string) => {
    if (!octets) return CONTROL_ESCAPES[character] ?? character;
    return Buffer.from(octets.match(/\d+/g)!.map((octet) => Number.parseInt(octet, 8))).toString();
  });
}

function parseAssignment(word: string): AttributeAssignment {
  const [, prefix, name, value] = /^([-!]?)([^=]*)(?:=(.*))?/.exec(word)!;
  return [name!, prefix === '!' ? undefined : prefix === '-' ? false : (value ?? true)];
}

function parseLines(path: string, text: string): AttributeLine[] {
  return [...text.matchAll(LINE)].map(([, quoted, unquoted, words]) => ({
    directory: getDirectory(path),
    pattern: unquoted ?? unquotePattern(quoted!),
    assignments: (words!.match(/\S+/g) ?? []).map(parseAssignment).reverse(),
  }));
}

/**
 * Returns a function that maps a path to its value of the attribute `name`. `files` maps the path of each
 * `.gitattributes` file to its text.
 */
export function createAttributeLookup(files: Map<string, string>, name: string): (path: string) => AttributeValue {
  const lines = [...files].sort(([a], [b]) => a.length - b.length).flatMap(([path, text]) => parseLines(path, text));
  const macros = new Map(
    lines
      .filter(({ directory, pattern }) => directory === '' && pattern.startsWith(MACRO_PREFIX))
      .map(({ pattern, assignments }) => [pattern.slice(MACRO_PREFIX.length), assignments]),
  );
  const rules = lines
    .filter(({ pattern }) => !pattern.startsWith(MACRO_PREFIX) && !pattern.startsWith('!'))
    .filter(({ assignments }) =>
      assignments.some(([attributeName]) => attributeName === name || macros.has(attributeName)),
    )
    .map((line) => ({
      ...line,
      // Unlike an ignore rule, a pattern that matches a directory does not apply to the files in it.
      matcher: ignore({ ignorecase: false, allowRelativePaths: true }).add([line.pattern, '!*/']),
    }))
    .reverse();

  function applyAssignments(assignments: AttributeAssignment[], values: Map<string, AttributeValue>): void {
    for (const [attributeName, value] of assignments) {
      if (values.has(attributeName)) continue;
      values.set(attributeName, value);
      if (value === true) applyAssignments(macros.get(attributeName) ?? [], values);
    }
  }

  return (path) => {
    const values = new Map<string, AttributeValue>();
    for (const { directory, matcher, assignments } of rules) {
      if (isInside(path, directory) && matcher.ignores(path.slice(directory ? directory.length + 1 : 0)))
        applyAssignments(assignments, values);
    }
    return values.get(name);
  };
}
