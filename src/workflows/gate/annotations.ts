/** Formats findings as GitHub Actions workflow commands, which annotate the lines of a pull request. */
import type { GateFinding } from './check.js';

const escapeData = (text: string) => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string) => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/** `prefix` is the project's path relative to the git root. */
export function formatAnnotation({ severity, rule, file, line, message, remedy }: GateFinding, prefix: string): string {
  const text = remedy ? `${message}\n${remedy}` : message;
  return `::${severity} file=${escapeProperty(prefix + file)},line=${line},title=${escapeProperty(rule)}::${escapeData(text)}`;
}
