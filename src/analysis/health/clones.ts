/** Detects duplicated code, ignoring comments and indentation. */
import { crc32 } from 'node:zlib';
import type { SourceFile } from '../../code/graph/source-file.js';
import { tokenizeCode } from '../../code/queries/fingerprint.js';
import { computeCachedPerFile } from '../../workspace/content-cache.js';
import type { Repo } from '../../workspace/repo.js';
import { listAnalyzableFunctions } from './local-findings.js';
import type { HealthFinding } from './rules.js';

/** The minimum number of consecutive significant lines in a clone. */
const WINDOW_SIZE = 10;
/** The minimum token count of a significant line. A shorter line is typically a bracket, a keyword or a list item. */
const MIN_TOKENS = 3;

/** The line numbers and checksums of a file's significant lines, as parallel arrays. */
type SignificantLines = [numbers: number[], sums: number[]];

interface LinePosition {
  file: number;
  offset: number;
}

function listSignificantLines(text: string, path: string): SignificantLines {
  const lines: SignificantLines = [[], []];
  const tokens = tokenizeCode(text, path);
  let next = 0;
  for (let line = 1, start = 0; next < tokens.length; line++) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    const first = next;
    while (next < tokens.length && tokens[next]!.offset < end) next++;
    const tokenTexts = tokens.slice(first, next).flatMap((token) => (token.text === ';' ? [] : token.text));
    if (tokenTexts.length >= MIN_TOKENS) {
      lines[0].push(line);
      lines[1].push(crc32(tokenTexts.join(' ')));
    }
    start = end;
  }
  return lines;
}

/**
 * Returns the significant lines inside functions. Imports, types and data tables are excluded, because they repeat
 * legitimately.
 */
function filterFunctionLines(file: SourceFile, [lineNumbers, checksums]: SignificantLines): SignificantLines {
  const isInside = new Uint8Array(file.summary.lines + 2);
  for (const { line, endLine } of listAnalyzableFunctions(file.facts)) isInside.fill(1, line, endLine + 1);
  return [
    lineNumbers.filter((line) => isInside[line]),
    checksums.filter((_, offset) => isInside[lineNumbers[offset]!]),
  ];
}

function hashWindow(checksums: number[], offset: number): number {
  let key = 0;
  for (let index = offset; index < offset + WINDOW_SIZE; index++) key = (Math.imul(key, 31) + checksums[index]!) | 0;
  return key >> 1;
}

function getMatchLength(lines: SignificantLines[], a: LinePosition, b: LinePosition): number {
  const [first, second] = [lines[a.file]![1], lines[b.file]![1]];
  const maxLength = Math.min(
    first.length - a.offset,
    a.file === b.file ? Math.abs(a.offset - b.offset) : second.length,
  );
  let length = 0;
  while (length < maxLength && first[a.offset + length] === second[b.offset + length]) length++;
  return length;
}

/** Reports each clone, with the first other location that has the same code. */
export async function findClones(repo: Repo, files: SourceFile[]): Promise<HealthFinding[]> {
  const paths = files.map(({ path }) => path);
  const allLines = await computeCachedPerFile(repo, 'clone-lines', paths, async () => listSignificantLines);
  const lines = allLines.map((fileLines, index) => filterFunctionLines(files[index]!, fileLines));
  const [firstOccurrences, secondOccurrences] = [new Map<number, LinePosition>(), new Map<number, LinePosition>()];
  for (const [file, [, checksums]] of lines.entries()) {
    for (let offset = 0; offset + WINDOW_SIZE <= checksums.length; offset++) {
      const key = hashWindow(checksums, offset);
      if (!firstOccurrences.has(key)) firstOccurrences.set(key, { file, offset });
      else if (!secondOccurrences.has(key)) secondOccurrences.set(key, { file, offset });
    }
  }
  const findings: HealthFinding[] = [];
  for (const [file, [lineNumbers, checksums]] of lines.entries()) {
    for (let offset = 0; offset + WINDOW_SIZE <= checksums.length; offset++) {
      const key = hashWindow(checksums, offset);
      const second = secondOccurrences.get(key);
      if (!second) continue;
      const first = firstOccurrences.get(key)!;
      const other = first.file === file && first.offset === offset ? second : first;
      const length = getMatchLength(lines, { file, offset }, other);
      if (length < WINDOW_SIZE) continue;
      const [line, endLine] = [lineNumbers[offset]!, lineNumbers[offset + length - 1]!];
      const message = `Lines ${line}-${endLine} are duplicated at ${paths[other.file]}:${lines[other.file]![0][other.offset]}.`;
      findings.push({ rule: 'clone', file: paths[file]!, line, message, excess: length / WINDOW_SIZE });
      offset += length - 1;
    }
  }
  return findings;
}
