/** Resolves a path argument to repository files, for commands that accept any file type. */
import { CONFIG_FILE } from '../../platform/fs/layout.js';
import { Refusal } from '../../util/errors.js';
import { suggestSimilarNames } from '../../util/suggestions.js';
import type { Repo } from '../../workspace/repo.js';
import { type ResolvedPath, resolveUserPath } from '../../workspace/user-path.js';

export function createExcludedDiagnostic(path: string): { message: string; remedy: string } {
  return { message: `Path "${path}" is excluded.`, remedy: `Remove it from "exclude" in ${CONFIG_FILE}.` };
}

/** Like `resolveUserPath`, but throws a `Refusal` if `rawPath` does not exist or is excluded. */
export function resolvePathArgument(repo: Repo, cwd: string, rawPath: string): ResolvedPath {
  const resolved = resolveUserPath(repo, cwd, rawPath);
  if (resolved?.files[0]) return resolved;
  if (resolved) throw new Refusal(createExcludedDiagnostic(rawPath));
  const candidates = suggestSimilarNames(rawPath, repo.files);
  const remedy = candidates[0] ? `Did you mean ${candidates[0]}?` : 'Check the path, and that git does not ignore it.';
  throw new Refusal(
    { message: `Path "${rawPath}" does not match any file or directory in the repository.`, remedy },
    { candidates },
  );
}
