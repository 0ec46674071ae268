/** A revertible edit to a user-owned file. */

/** The text of a file, or undefined if the file does not exist. */
export type FileContent = string | undefined;

export interface ReversibleEdit {
  path: string;
  /** The absolute directory that `path` is relative to, and must stay inside. Defaults to the project root. */
  base?: string;
  /** Returns `text` with the edit applied. Must be idempotent. */
  apply(text: FileContent): FileContent;
  /** Returns `text` without the content that `apply` adds. All other content must be preserved. */
  revert(text: string): FileContent;
  /** The text that the user must add manually if the file cannot be edited. */
  snippet: string;
  executable?: boolean;
}

/**
 * Thrown if a file cannot be edited safely. The message is a clause that states the reason, and is printed after the
 * file name.
 */
export class UneditableFileError extends Error {}

function detectLineEnding(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? '\n';
}

/** Converts `insertedText` to the line endings of `text`. */
export function matchLineEndings(text: string, insertedText: string): string {
  return insertedText.replace(/\r?\n/g, detectLineEnding(text));
}
