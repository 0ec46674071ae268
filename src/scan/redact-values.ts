/** Redacts the secrets in structured data. */
import { redactSecrets } from './secrets.js';

function collectStrings(value: unknown, strings: Set<string>): void {
  if (typeof value === 'string') strings.add(value);
  else if (Array.isArray(value)) for (const item of value) collectStrings(item, strings);
  else if (typeof value === 'object') {
    for (const key in value) collectStrings((value as Record<string, unknown>)[key], strings.add(key));
  }
}

/** Redacts `items` as one joined text, because a private key may span consecutive items. */
function redactLines(items: string[]): string[] {
  const lines = redactSecrets(items.join('\n')).split('\n').reverse();
  return items.map((item) => Array.from(item.split('\n'), () => lines.pop()).join('\n'));
}

function redactRecursively(value: unknown): unknown {
  if (typeof value === 'string') return redactSecrets(value);
  if (Array.isArray(value))
    return value.every((item) => typeof item === 'string') ? redactLines(value) : value.map(redactRecursively);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [redactSecrets(key), redactRecursively(item)]));
}

/**
 * Returns the JSON data `value` with its secrets redacted, without mutating it. A `value` without secrets is scanned
 * once and returned unchanged.
 */
export function redactValues<T>(value: T): T {
  const strings = new Set<string>();
  collectStrings(value, strings);
  const text = [...strings].join('\n');
  return redactSecrets(text) === text ? value : (redactRecursively(value) as T);
}
