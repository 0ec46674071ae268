/** Finds the manifests that cannot be parsed, since the imports that depend on them do not resolve. */

import type { Diagnostic } from '../../util/errors.js';
import { getLineNumber } from '../../util/text.js';
import type { Repo } from '../../workspace/repo.js';
import { detectLanguage } from '../languages/registry.js';
import { findVendorDirectory, isInstalledFile } from '../languages/vendor-paths.js';

/** Manifests in these directories are often deliberately invalid, or contain placeholders. */
const SAMPLE_DIRECTORY = /(^|\/)(tests?|__tests__|_*fixtures?_*|testdata|templates?([-_][\w-]+)?)\/|\{\{/;

type SyntaxProblem = { reason: string; line?: number };

async function findJsonError(text: string): Promise<SyntaxProblem | undefined> {
  const { parse, printParseErrorCode } = await import('jsonc-parser');
  const errors: { error: number; offset: number; length: number }[] = [];
  parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  return (
    first && {
      reason: `is not valid JSON (${printParseErrorCode(first.error)})`,
      line: getLineNumber(text, first.offset),
    }
  );
}

async function findTomlError(text: string): Promise<SyntaxProblem | undefined> {
  const { parse, TomlError } = await import('smol-toml');
  try {
    parse(text, { integersAsBigInt: 'asNeeded' });
    return undefined;
  } catch (error) {
    if (error instanceof TomlError) return { reason: 'is not valid TOML', line: error.line };
    throw error;
  }
}

async function findXmlError(text: string): Promise<SyntaxProblem | undefined> {
  const result = (await import('fast-xml-parser')).XMLValidator.validate(text);
  return result === true ? undefined : { reason: 'is not well-formed XML', line: result.err.line };
}

async function findSyntaxProblem(path: string, text: string): Promise<SyntaxProblem | undefined> {
  if (text.includes('\0')) return { reason: 'is UTF-16 or binary, not UTF-8' };
  if (/\.jsonc?$/.test(path)) return findJsonError(text);
  if (path.endsWith('.toml')) return findTomlError(text);
  return /\.(xml|csproj|props)$/.test(path) ? findXmlError(text) : undefined;
}

/**
 * Returns a diagnostic for each manifest in `paths` that cannot be parsed. Absent files and source files in `paths` are
 * ignored.
 */
export async function findManifestProblems({ snapshot }: Repo, paths: string[]): Promise<Diagnostic[]> {
  const manifests = paths.filter(
    (path) =>
      snapshot.has(path) &&
      !detectLanguage(path) &&
      !SAMPLE_DIRECTORY.test(path) &&
      !isInstalledFile(path) &&
      !findVendorDirectory(path),
  );
  snapshot.preload(manifests);
  const problems: Diagnostic[] = [];
  for (const file of manifests) {
    const problem = await findSyntaxProblem(file, snapshot.readText(file));
    if (!problem) continue;
    problems.push({
      file,
      line: problem.line,
      message: `This file ${problem.reason}, so imports that depend on it may not resolve.`,
      remedy: problem.line ? 'Correct its syntax.' : 'Save it as UTF-8.',
    });
  }
  return problems;
}
