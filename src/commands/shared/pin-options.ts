/** Parameters and helpers shared by `ctx pin coverage` and `ctx pin report`. */
import type { PinResult } from '../../analysis/reports/pin.js';
import { readToolOutput, type ToolOutput } from '../../analysis/reports/tool-output.js';
import { Failure } from '../../util/errors.js';
import { joinPath } from '../../util/paths.js';
import type { Repo } from '../../workspace/repo.js';
import type { CommandSession, OutputSection } from '../command.js';

export const FILES = {
  type: 'list',
  positional: true,
  description: "The tool's output files, which are merged. Default: stdin.",
} as const;

export async function readToolOutputs(
  repo: Repo,
  files: string[],
  { cwd, readInput }: CommandSession,
): Promise<ToolOutput[]> {
  if (files.length > 0) return files.map((file) => readToolOutput(repo, cwd, file));
  if (!readInput)
    throw new Failure({ message: 'No input to pin.', remedy: 'Pass a file, or pipe the report to stdin.' });
  return [{ file: 'standard input', text: await readInput(), origins: [joinPath(cwd, 'here')], mtimeMs: Date.now() }];
}

export function formatPinResult(summary: string, { path, unmatched, stale }: PinResult): OutputSection[] {
  return [
    { lines: [`Pinned ${summary} in ${path}.`] },
    { title: 'Stale (modified after the tool ran)', lines: stale },
    { title: 'Unmatched or ambiguous paths', lines: unmatched },
  ];
}
