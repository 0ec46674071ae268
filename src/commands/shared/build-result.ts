/** The result of a build and its text output, for `build` and `init`. */
import { buildArtifacts } from '../../pipeline/build.js';
import { type Differences, isFresh } from '../../pipeline/compare.js';
import { OUTPUT_VERSION } from '../../pipeline/manifest.js';
import { formatCount } from '../../util/text.js';
import type { Repo } from '../../workspace/repo.js';
import type { Section } from '../command.js';
import { formatUntrackedFiles, listUntrackedInputs } from './untracked-files.js';

export interface ChangedArtifact {
  path: string;
  /** The first differing lines. Empty without `check`. */
  diff: string[];
}

export interface BuildResult {
  /** Whether this run only compared the artifacts, without writing. */
  check: boolean;
  /** Whether the artifacts were up to date before this run. */
  fresh: boolean;
  changed: ChangedArtifact[];
  missing: string[];
  /** Unplanned files: all of them with `check`, and otherwise those that were removed. */
  extraneous: string[];
  /** Unplanned files that ctx did not write. A build keeps them, and `check` fails until they are moved. */
  foreign: string[];
  /** Set if an older version of ctx wrote the artifacts. */
  olderOutputVersion?: number;
  /** Untracked source files, manifests and documents, which the artifacts omit. */
  untracked: string[];
}

async function describeChanges({ changed }: Differences, includeDiffs: boolean): Promise<ChangedArtifact[]> {
  const diffPreview = includeDiffs && changed.length > 0 ? await import('../../util/diff-preview.js') : undefined;
  return changed.map(({ path, actual, content }) => ({
    path,
    diff: diffPreview?.formatDiffPreview(actual, content) ?? [],
  }));
}

export async function runBuild(repo: Repo, check: boolean): Promise<BuildResult> {
  const differences = await buildArtifacts(repo, { write: !check });
  const { missing, stray: extraneous, foreign, version = OUTPUT_VERSION } = differences;
  return {
    check,
    fresh: isFresh(differences),
    changed: await describeChanges(differences, check),
    missing: missing.map(({ path }) => path),
    extraneous: check ? [...extraneous, ...foreign].sort() : extraneous,
    foreign,
    olderOutputVersion: version < OUTPUT_VERSION ? version : undefined,
    untracked: listUntrackedInputs(repo),
  };
}

function formatForeignFiles(paths: string[]): Section {
  return { title: 'Not written by ctx, so a build keeps them; move or delete them', lines: paths };
}

function formatStaleArtifacts(
  { changed, missing, extraneous, foreign, olderOutputVersion }: BuildResult,
  staged: boolean,
): Section[] {
  const reason =
    olderOutputVersion !== undefined
      ? `: an older ctx wrote them (output version ${olderOutputVersion}, now ${OUTPUT_VERSION})`
      : '';
  return [
    { lines: [`The artifacts are stale${reason}.`] },
    { title: 'Changed', lines: changed.flatMap(({ path, diff }) => [path, ...diff.map((line) => `  ${line}`)]) },
    { title: 'Missing', lines: missing },
    { title: 'Extraneous', lines: extraneous.filter((path) => !foreign.includes(path)) },
    formatForeignFiles(foreign),
    { lines: [`Run \`ctx build${staged ? ' --staged' : ''}\` and commit the result.`] },
  ];
}

export function formatBuildResult(result: BuildResult, staged = false): Section[] {
  const { check, fresh, changed, missing, extraneous, foreign, untracked } = result;
  const untrackedSections = formatUntrackedFiles(untracked);
  if (check && !fresh) return [...formatStaleArtifacts(result, staged), ...untrackedSections];
  const summary = `Wrote ${formatCount(changed.length + missing.length, 'artifact')}${extraneous.length > 0 ? ` and removed ${extraneous.length}` : ''}.`;
  return [{ lines: [fresh ? 'The artifacts are fresh.' : summary] }, formatForeignFiles(foreign), ...untrackedSections];
}
