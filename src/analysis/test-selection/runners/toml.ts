/** Parses TOML manifests, memoized per repository. */
import { parse, TomlError } from 'smol-toml';
import { memoize, memoizeWeak } from '../../../util/collections.js';
import type { Repo } from '../../../workspace/repo.js';
import { readFiles } from './runner.js';

const getParser = memoizeWeak((repo: Repo) =>
  memoize((path: string): object => {
    try {
      return parse(readFiles(repo, '', path));
    } catch (error) {
      if (error instanceof TomlError) return {};
      throw error;
    }
  }),
);

/**
 * Parses the manifest at `path`. A missing or malformed manifest yields an empty object, because the runner reports
 * that error when the command runs.
 */
export function readToml<Manifest>(repo: Repo, path: string): Partial<Manifest> {
  return getParser(repo)(path);
}
