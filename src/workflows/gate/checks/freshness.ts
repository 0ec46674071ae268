/** Checks that the artifacts match the build output. Differences that already exist in the base commit are advisory. */
import { buildArtifacts } from '../../../pipeline/build.js';
import type { ArtifactDifferences } from '../../../pipeline/compare.js';
import { OUTPUT_VERSION } from '../../../pipeline/manifest.js';
import { CONFIG_FILE, GENERATED_DIRECTORY } from '../../../platform/fs/layout.js';
import { Failure } from '../../../util/errors.js';
import type { Repo } from '../../../workspace/repo.js';
import type { GateCheck } from '../check.js';

interface StalenessDetail {
  cause: string;
  /** The lines that a build would add or remove. */
  lineDiffs: string[];
}

function diffLineCounts(actual: string, planned: string): string[] {
  const countDeltas = new Map<string, number>();
  for (const line of planned.split('\n')) countDeltas.set(line, (countDeltas.get(line) ?? 0) + 1);
  for (const line of actual.split('\n')) countDeltas.set(line, (countDeltas.get(line) ?? 0) - 1);
  const lineDiffs = [...countDeltas].filter(([, count]) => count !== 0).map(([line, count]) => `${count} ${line}`);
  return lineDiffs.length > 0 ? lineDiffs : ['order'];
}

function indexStalenessByPath({
  changed,
  missing,
  extraneous,
  foreign,
}: ArtifactDifferences): Map<string, StalenessDetail> {
  return new Map([
    ...changed.map(({ path, actual, content }) => [
      path,
      { cause: 'is out of date', lineDiffs: diffLineCounts(actual, content) },
    ]),
    ...missing.map(({ path, content }) => [path, { cause: 'is missing', lineDiffs: diffLineCounts('', content) }]),
    ...[...extraneous, ...foreign].map((path) => [
      path,
      { cause: 'is not part of the build output', lineDiffs: ['stray'] },
    ]),
  ] as [string, StalenessDetail][]);
}

/** Returns undefined if `base` predates `ctx init` or cannot be built. No difference is advisory in that case. */
async function computeBaseStaleness(base: Repo | undefined): Promise<Map<string, StalenessDetail> | undefined> {
  try {
    return base?.snapshot.has(CONFIG_FILE)
      ? indexStalenessByPath(await buildArtifacts(base, { write: false }))
      : undefined;
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

export const freshnessCheck: GateCheck = {
  rules: { 'artifacts-stale': { severity: 'error', description: 'An artifact differs from what `ctx build` writes.' } },
  async run(repo, change) {
    const differences = await buildArtifacts(repo, { write: false });
    const stale = indexStalenessByPath(differences);
    const baseStaleness = stale.size > 0 ? await computeBaseStaleness(change?.base) : undefined;
    const versionNotice =
      (differences.version ?? OUTPUT_VERSION) < OUTPUT_VERSION ? ' An older version of ctx wrote the artifacts.' : '';
    return [...stale].map(([file, { cause, lineDiffs }]) => {
      const baseLineDiffs = new Set(baseStaleness?.get(file)?.lineDiffs);
      const advisory = lineDiffs.every((lineDiff) => baseLineDiffs.has(lineDiff));
      return {
        rule: 'artifacts-stale',
        file,
        message: `This artifact ${cause}${advisory ? ', as it was before this change' : ''}.${versionNotice}`,
        remedy: differences.foreign.includes(file)
          ? `ctx did not write this file. Move it out of ${GENERATED_DIRECTORY}/.`
          : `Run \`ctx build${repo.snapshot.isWorkTree ? '' : ' --staged'}\` and commit the result.`,
        advisory,
      };
    });
  },
};
