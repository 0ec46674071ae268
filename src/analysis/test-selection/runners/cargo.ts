/** Builds the `cargo test` command for a test file, with its Cargo target and required features. */
import { deduplicateItems } from '../../../util/collections.js';
import { joinPath } from '../../../util/paths.js';
import { findDirectoriesWith, getRelativePath, type RunnerFinder, type TestFile } from './runner.js';
import { listOwnFeatures, locateModule } from './rust-modules.js';
import { readToml } from './toml.js';
import { hasExpectedFunctionPassed } from './verifiers.js';

/** The directory in which Cargo discovers each kind of target. */
const TARGET_DIRECTORIES = { test: 'tests', bin: 'src/bin', bench: 'benches', example: 'examples' };

interface CargoTestTarget {
  name?: string;
  path?: string;
  harness?: boolean;
  'required-features'?: string[];
}

interface CargoTestManifest extends Record<keyof typeof TARGET_DIRECTORIES, CargoTestTarget[]> {
  package: { name?: string };
  lib: CargoTestTarget;
  features: Record<string, unknown>;
  dependencies: Record<string, { optional?: boolean }>;
}

/**
 * Returns the Cargo target whose root is `crateRoot`, a path relative to the package, or undefined if no target
 * matches.
 */
function findTarget(
  manifest: Partial<CargoTestManifest>,
  crateRoot: string,
): (CargoTestTarget & { options: string[] }) | undefined {
  const isAtRoot = ({ path }: CargoTestTarget) => path !== undefined && joinPath(String(path)) === crateRoot;
  if (isAtRoot({ path: 'src/lib.rs', ...manifest.lib })) return { options: ['--lib'] };
  for (const [kind, directory] of Object.entries(TARGET_DIRECTORIES)) {
    const declared = [manifest[kind as keyof typeof TARGET_DIRECTORIES] ?? []].flat();
    const inferredName =
      kind === 'bin' && crateRoot === 'src/main.rs'
        ? manifest.package?.name
        : new RegExp(`^${directory}/(\\w[\\w-]*)(?:/main)?\\.rs$`).exec(crateRoot)?.[1];
    const target = declared.find(isAtRoot) ?? declared.find(({ name, path }) => !path && name === inferredName);
    const name = target?.name ?? inferredName;
    if (name) return { ...target, options: [`--${kind}`, String(name)] };
  }
  return undefined;
}

export const findCargoRunner: RunnerFinder = (context) => {
  const { repo, graph, file } = context;
  const cwd = findDirectoriesWith(context, 'Cargo.toml')[0] ?? '';
  const manifest = readToml<CargoTestManifest>(repo, joinPath(cwd, 'Cargo.toml'));
  const location = locateModule(repo, graph, file);
  const target = findTarget(manifest, getRelativePath(cwd, location.crateRoot));
  // Cargo rejects a feature that the manifest does not declare.
  const isDeclared = (name: string) => manifest.features?.[name] || manifest.dependencies?.[name]?.optional;
  const features = deduplicateItems([
    ...[...location.features, ...listOwnFeatures(repo, file)].filter(isDeclared),
    ...[target?.['required-features'] ?? []].flat(),
  ]).sort();
  const options = [...(target?.options ?? []), ...(features.length > 0 ? ['--features', features.join(',')] : [])];
  // Without a target the module path is unknown, as when a macro declares the module, so no test filter is applied.
  const getPrefix = ({ source }: TestFile) =>
    target ? locateModule(repo, graph, source).segments.reduce((prefix, name) => `${prefix}${name}::`, '') : '';
  const hasHarness = target?.harness !== false;
  return {
    runner: 'cargo',
    cwd,
    group: options.join(' '),
    buildArgv: (files) => [
      ...['cargo', 'test', ...options],
      ...(hasHarness && files.every(getPrefix) ? ['--', ...files.map(getPrefix)] : []),
    ],
    verifier: {
      hasRun(selected, { output }) {
        const prefix = getPrefix(selected);
        const paths = [...output.matchAll(/^test (\S+)(?: - should panic)? +\.\.\. (?!ignored)/gm)].map(
          ([, path]) => path!,
        );
        const names = paths.filter((path) => path.startsWith(prefix)).flatMap((path) => path.split('::'));
        // A case that a macro declares is not a function of the file.
        const ignoredPaths = output.match(/(?<=^test )\S+(?=(?: - should panic)? +\.\.\. ignored)/gm) ?? [];
        const isIgnored = (name: string) =>
          !names.includes(name) &&
          ignoredPaths.some((path) => path.startsWith(prefix) && path.split('::').includes(name));
        if (selected.cases.some(isIgnored)) return false;
        // A target without the libtest harness reports its result only through its exit code.
        return !hasHarness || hasExpectedFunctionPassed(selected, names);
      },
    },
  };
};
