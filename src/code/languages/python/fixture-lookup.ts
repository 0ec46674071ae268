/**
 * Finds the file that provides a pytest fixture: the test file, a `conftest.py` in an ancestor directory, or a plugin.
 */

import { joinPath, listAncestorDirectories } from '../../../util/paths.js';
import { hasDefinedName } from '../../facts/defined-names.js';
import type { ImportFact } from '../../facts/facts.js';
import type { ImportResolution, ModuleHost } from '../language.js';

/** The specifier of an implied import whose `member` is a fixture name. */
export const FIXTURE_SPECIFIER = '<fixture>';
/** Like `FIXTURE_SPECIFIER`, for a fixture that requests its own name. It resolves to the overridden fixture. */
export const OVERRIDDEN_FIXTURE_SPECIFIER = '<overridden fixture>';
/** The `member` of an implied import that is listed in `pytest_plugins`. */
export const PLUGIN_MEMBER = '<plugin>';

const BUILT_IN_FIXTURE =
  /^(?:request|monkeypatch|tmp_path(?:_factory)?|tmpdir(?:_factory)?|cap(?:sys|fd)(?:binary)?|caplog|recwarn|pytestconfig|pytester|testdir|mocker)$/;

/** Returns the key of the fixture `name` in a module's name table. It cannot collide with an identifier. */
export function toFixtureKey(name: string): string {
  return `<fixture ${name}>`;
}

export function findFixture(
  { sources }: ModuleHost,
  resolveImport: (fact: ImportFact, from: string) => ImportResolution | undefined,
  { specifier, member: name = '' }: ImportFact,
  from: string,
): ImportResolution | undefined {
  const visited = new Set(specifier === OVERRIDDEN_FIXTURE_SPECIFIER ? [from] : []);
  function findProvider(path: string): string | undefined {
    const summary = sources.get(path);
    if (!summary || visited.has(path)) return undefined;
    visited.add(path);
    if (hasDefinedName(summary.names, toFixtureKey(name))) return path;
    for (const fact of summary.imports) {
      if (
        fact.member !== PLUGIN_MEMBER &&
        !fact.names?.some((importedName) => importedName === name || importedName === '*')
      )
        continue;
      const imported = resolveImport(fact, path);
      const provider = imported && 'file' in imported ? findProvider(imported.file) : undefined;
      if (provider) return provider;
    }
    return undefined;
  }
  for (const path of [from, ...listAncestorDirectories(from).map((directory) => joinPath(directory, 'conftest.py'))]) {
    const file = findProvider(path);
    if (file) return { file };
  }
  return BUILT_IN_FIXTURE.test(name) ? { external: 'pytest' } : undefined;
}
