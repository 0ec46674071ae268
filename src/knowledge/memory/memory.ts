/** The memory record type and its parser. */

import validateFields from '../../../schemas/memory-record.schema.json?validator';
import { METAPROJECT_DIRECTORY } from '../../platform/fs/layout.js';
import type { Diagnostic } from '../../util/errors.js';
import { normalizePattern } from '../../util/path-patterns.js';
import { getFileStem } from '../../util/paths.js';
import { getFieldLine, type LocatedText, type MarkdownDocument } from '../records/document.js';
import { findMisspelledKeys, locateItems, validateFrontMatter } from '../records/fields.js';
import { DATE_FORMAT_HINT, parseDate } from './dates.js';

export const MEMORY_DIRECTORY = `${METAPROJECT_DIRECTORY}/memory`;
export const MEMORY_TYPES = ['lesson', 'constraint', 'known-mistake', 'pattern', 'incident'] as const;
export const CONFIDENCES = ['low', 'medium', 'high'] as const;

const DATE_FIELDS = ['recorded', 'confirmed', 'ended', 'validFrom', 'validUntil'] as const;
const LIST_FIELDS = ['tags', 'about', 'supersedes'];
const KNOWN_FIELDS = [
  'id',
  'type',
  'status',
  'confidence',
  'source',
  'by',
  'reason',
  'seen',
  ...LIST_FIELDS,
  ...DATE_FIELDS,
];

/**
 * A memory's metadata. `validUntil` is inclusive. `ended`, the date on which the memory was superseded or retired, is
 * exclusive.
 */
export interface MemoryMetadata extends Partial<Record<(typeof DATE_FIELDS)[number], string>> {
  id: string;
  path: string;
  title: string;
  type: (typeof MEMORY_TYPES)[number];
  status: 'active' | 'superseded' | 'retired';
  confidence: (typeof CONFIDENCES)[number];
  tags: string[];
  about: string[];
  source?: string;
  by?: string;
  reason?: string;
}

export interface MemoryRecord extends Omit<MemoryMetadata, 'about'> {
  about: LocatedText[];
  supersedes: LocatedText[];
  /** The fingerprint of each citation when the memory was added or last confirmed. */
  seen: Record<string, string>;
  document: MarkdownDocument;
}

export function getMemoryMetadata({ document, seen, supersedes, ...memory }: MemoryRecord): MemoryMetadata {
  return { ...memory, about: memory.about.map(({ text }) => text) };
}

export function readMemory(document: MarkdownDocument): { record: MemoryRecord; problems: Diagnostic[] } {
  const { path, title } = document;
  const coercions = { commaLists: LIST_FIELDS, enums: ['type', 'status', 'confidence'] };
  type MemoryFields = Omit<MemoryMetadata, 'id'> & Pick<MemoryRecord, 'seen'> & { id?: string; supersedes: string[] };
  const { fields, problems } = validateFrontMatter<MemoryFields>(document, validateFields, coercions);
  const { id = getFileStem(path), type, status, confidence, tags, source, by, reason, seen } = fields;
  const createDateProblem = (name: string, cause: string, remedy: string) => ({
    file: path,
    line: getFieldLine(document, name),
    message: `"${name}" ${cause}.`,
    remedy,
  });
  const presentDateFields = DATE_FIELDS.filter((name) => fields[name] !== undefined);
  const dates = Object.fromEntries(presentDateFields.map((name) => [name, parseDate(fields[name]!)]));
  const isRangeInverted = dates.validFrom && dates.validUntil && dates.validFrom > dates.validUntil;
  return {
    record: {
      ...{ id, path, title, type, status, confidence, tags, source, by, reason, ...dates, seen, document },
      about: locateItems(document, 'about', fields.about.map(normalizePattern)),
      supersedes: locateItems(document, 'supersedes', fields.supersedes),
    },
    problems: [
      ...problems,
      ...findMisspelledKeys(document, KNOWN_FIELDS),
      ...presentDateFields
        .filter((name) => !dates[name])
        .map((name) => createDateProblem(name, `is not a valid date: ${fields[name]}`, DATE_FORMAT_HINT)),
      ...(isRangeInverted
        ? [createDateProblem('validUntil', 'is before "validFrom"', 'Correct one of the dates.')]
        : []),
    ],
  };
}
