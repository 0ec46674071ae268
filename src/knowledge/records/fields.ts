/** Coerces a record's front matter values and validates them against its schema. */
import type { ValidateFunction } from 'ajv';
import { distance } from 'fastest-levenshtein';
import type { Diagnostic } from '../../util/errors.js';
import { validateAgainstSchema } from '../../workspace/schema-diagnostics.js';
import { type FrontMatterFields, getFieldLine, type LocatedText, type MarkdownDocument } from './document.js';

interface FieldCoercions {
  /** Fields whose scalar value is coerced to a single-element list. */
  lists?: string[];
  /** Like `lists`, but a string is also split at commas. */
  commaLists?: string[];
  /** Enum fields, normalized to kebab case: `Known Mistake` becomes `known-mistake`. */
  enums?: string[];
}

function toKebabCase(text: string): string {
  return text
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, '-');
}

/** Splits `text` at commas, except commas inside brackets, as in a glob, a link or a signature. */
export function splitAtCommas(text: string): string[] {
  return (text.match(/(?:\{[^{}]*\}|\([^()]*\)|\[[^[\]]*\]|[^,])+/g) ?? []).map((item) => item.trim()).filter(Boolean);
}

/** Reports each key at edit distance 1 from one of `knownKeys` as a typo. Other unknown keys are allowed. */
export function findMisspelledKeys(document: MarkdownDocument, knownKeys: string[]): Diagnostic[] {
  return Object.keys(document.fields).flatMap((key) => {
    const suggestion =
      !knownKeys.includes(key) && knownKeys.find((name) => name.length > 3 && distance(name, key) === 1);
    if (!suggestion) return [];
    const message = `Unknown key "${key}".`;
    return [
      { file: document.path, line: getFieldLine(document, key), message, remedy: `Did you mean "${suggestion}"?` },
    ];
  });
}

/** Pairs each of `items` in the list field `name` with its line number. */
export function locateItems(document: MarkdownDocument, name: string, items: string[]): LocatedText[] {
  return items.map((text, index) => ({ text, line: getFieldLine(document, name, index) }));
}

/** Returns the fields with schema defaults applied. Invalid fields are omitted. */
export function validateFrontMatter<T>(
  document: MarkdownDocument,
  validate: ValidateFunction,
  { lists = [], commaLists = [], enums = [] }: FieldCoercions = {},
): { fields: T; problems: Diagnostic[] } {
  const fields: FrontMatterFields = { ...document.fields };
  for (const name of commaLists) if (typeof fields[name] === 'string') fields[name] = splitAtCommas(fields[name]);
  for (const name of [...lists, ...commaLists])
    if (name in fields) fields[name] = [fields[name]].flat().filter((item) => item !== null);
  for (const name of enums) if (typeof fields[name] === 'string') fields[name] = toKebabCase(fields[name]);
  const schemaErrors = validateAgainstSchema(validate, fields);
  for (const { path } of schemaErrors) delete fields[path[0] ?? ''];
  // Validates again to apply the defaults of the removed fields.
  if (schemaErrors.length > 0) validate(fields);
  const problems = schemaErrors.map(({ path, ...problem }) => ({
    file: document.path,
    line: getFieldLine(document, ...path),
    ...problem,
  }));
  if (document.misplacedFrontMatterLine) {
    problems.unshift({
      file: document.path,
      line: document.misplacedFrontMatterLine,
      message: 'Front matter has no effect unless it is at the start of the file.',
      remedy: 'Move it to line 1, between two `---` lines. Put an example in a fenced code block.',
    });
  }
  return { fields: fields as T, problems: document.problems.length > 0 ? document.problems : problems };
}
