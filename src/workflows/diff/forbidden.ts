/** Finds the dependencies that a change adds in violation of the rules of accepted canon. */
import { loadCanon } from '../../knowledge/canon/canon.js';
import type { ImportDependency } from '../../knowledge/canon/dependency.js';
import { filterEnforcedRecords, findForbiddenDependencies } from '../../knowledge/canon/forbidden-imports.js';
import type { ChangeSet } from '../../workspace/change.js';

export interface ForbiddenDependency {
  file: string;
  line: number;
  /** The file, symbol or package that `file` depends on. */
  target: string;
  /** The id of the canon record that forbids the dependency. */
  id: string;
  title: string;
}

const getDependencyKey = (dependency: ImportDependency) => `${dependency.file.path}\0${dependency.label}`;

export async function findNewForbiddenDependencies({ head, base, files }: ChangeSet): Promise<ForbiddenDependency[]> {
  const violations: ForbiddenDependency[] = [];
  for (const { id, title, rules } of files.length > 0 ? filterEnforcedRecords((await loadCanon(head)).records) : []) {
    for (const rule of rules) {
      const headDependencies = await findForbiddenDependencies(head, rule, files);
      const baseKeys = new Set(
        base && headDependencies[0] ? (await findForbiddenDependencies(base, rule, files)).map(getDependencyKey) : [],
      );
      for (const dependency of headDependencies.filter((candidate) => !baseKeys.has(getDependencyKey(candidate))))
        violations.push({ file: dependency.file.path, line: dependency.line, target: dependency.label, id, title });
    }
  }
  return violations;
}
