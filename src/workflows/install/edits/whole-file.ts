/** Edits that write an entire file. */
import { computeDigest } from '../../../util/text.js';
import { type Edit, UneditableFileError } from './edit.js';

const CHECKSUM_LINE = /^(?:<!--|#) ctx:([0-9a-f]{8}) .*\s*/m;

/** Creates a file once, and never updates it. An empty file, which a failed write can leave, counts as missing. */
export function createStarterFileEdit(path: string, content: string): Edit {
  return {
    path,
    snippet: content,
    apply: (text) => (text?.trim() ? text : content),
    revert: (text) => (computeChecksum(text) === computeChecksum(content) ? undefined : text),
  };
}

/** Ignores whitespace and quotes, so that line endings and formatters do not change the result. */
function computeChecksum(text: string): string {
  return computeDigest(text.replace(CHECKSUM_LINE, '').replace(/[\s'"]+/g, '')).slice(0, 8);
}

/**
 * Creates a file that ctx updates and removes until the user edits it, as detected by the checksum on its last line.
 */
export function createManagedFileEdit(path: string, content: string): Edit {
  const checksumComment = `ctx:${computeChecksum(content)} (ctx updates this file until you edit it)`;
  const contentWithChecksum = `${content.trimEnd()}\n\n${path.endsWith('.md') ? `<!-- ${checksumComment} -->` : `# ${checksumComment}`}\n`;
  function requireUnedited(text: string): void {
    if (CHECKSUM_LINE.exec(text)?.[1] !== computeChecksum(text))
      throw new UneditableFileError('someone has edited it or written their own');
  }
  return {
    path,
    snippet: '',
    apply(text) {
      if (!text) return contentWithChecksum;
      requireUnedited(text);
      return computeChecksum(text) === computeChecksum(content) ? text : contentWithChecksum;
    },
    revert(text) {
      if (!CHECKSUM_LINE.test(text)) return text;
      requireUnedited(text);
      return undefined;
    },
  };
}

/** Creates an edit whose `apply` always throws, so that it is reported as a manual step. */
export function createManualEdit(path: string, reason: string, snippet: string): Edit {
  const apply = () => {
    throw new UneditableFileError(reason);
  };
  return { path, snippet, apply, revert: (text) => text };
}
