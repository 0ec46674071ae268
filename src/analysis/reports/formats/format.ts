/** Helpers shared by the report parsers. Each parser converts one format to rows, and leaves paths unresolved. */
import { stripVTControlCharacters } from 'node:util';
import type { ValidateFunction } from 'ajv';
import { XMLParser } from 'fast-xml-parser';
import { Failure } from '../../../util/errors.js';
import { validateAgainstSchema } from '../../../workspace/schema-diagnostics.js';

export interface ReportFormat<Parsed> {
  /** The pattern that identifies this format in a file's content. */
  marker: RegExp;
  /** Throws if `text` is truncated or malformed. */
  read(text: string): Parsed;
}

/** Parses the JSON in `text`, ignoring the lines that `npm run` prints before and after the tool's output. */
export function parseJson<T = unknown>(text: string): T {
  const end = Math.max(text.lastIndexOf('}'), text.lastIndexOf(']')) + 1;
  return JSON.parse(text.slice(Math.max(text.search(/^\s*[[{]\s*(?:["{\]}]|$)/m), 0), end));
}

/** Throws an error that names the first field of `value` that violates the schema. */
export function requireSchema<T>(validate: ValidateFunction, value: unknown): T {
  const [problem] = validateAgainstSchema(validate, value);
  if (problem) throw new Error(problem.message);
  return value as T;
}

/** A parsed XML element, with its children keyed by name, its attributes under `$` and its text under `_`. */
export type XmlElement = { [name: string]: XmlElement[] | undefined } & { $?: Record<string, string>; _?: string };

export function parseXml(text: string): XmlElement {
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributesGroupName: '$',
    attributeNamePrefix: '',
    textNodeName: '_',
    alwaysCreateTextNode: true,
    parseTagValue: false,
    htmlEntities: true,
    isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
  });
  return parser.parse(text.trimStart(), true);
}

/** Returns the descendants of `element` at the path `names`. */
export function findElements(element: XmlElement, ...names: string[]): XmlElement[] {
  return names.reduce((level, name) => level.flatMap((parent) => parent[name] ?? []), [element]);
}

export function requireRootElement(document: XmlElement, ...names: string[]): XmlElement {
  const [root] = names.flatMap((name) => findElements(document, name));
  if (!root) throw new Error(`the root element is not <${names[0]}>.`);
  return root;
}

export function requireAttribute(element: XmlElement, elementName: string, attribute: string): string {
  const value = element.$?.[attribute];
  if (value === undefined) throw new Error(`a <${elementName}> element has no "${attribute}" attribute.`);
  return value;
}

/** Parses `text` in the format `formatName`, or else in the format detected from its content. */
export function readFormat<Parsed>(
  formats: Record<string, ReportFormat<Parsed>>,
  { file, text, formatName }: { file: string; text: string; formatName?: string },
): Parsed {
  const plainText = stripVTControlCharacters(text);
  const name = formatName ?? Object.keys(formats).find((candidate) => formats[candidate]!.marker.test(plainText));
  if (name === undefined) {
    throw new Failure({
      file,
      message:
        plainText.trim() === ''
          ? 'The input is empty.'
          : `Unrecognized format. Expected one of: ${Object.keys(formats).join(', ')}.`,
      remedy: 'Configure the tool to write a supported format as UTF-8. For a clean run of tsc, pass `--format tsc`.',
    });
  }
  try {
    return formats[name]!.read(plainText);
  } catch (error) {
    const message = `Cannot parse the input as ${name}: ${(error as Error).message}`;
    throw new Failure({ file, message, remedy: 'Run the tool to completion, and pin its unmodified output.' });
  }
}
