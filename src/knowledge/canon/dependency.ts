/** The dependencies that a `forbid` rule is matched against. */

import type { ImportKind } from '../../code/facts/facts.js';
import type { SourceFile } from '../../code/graph/source-file.js';

export interface ImportDependency {
  /** A source file or a stylesheet. */
  file: Pick<SourceFile, 'path'>;
  line: number;
  kind: ImportKind;
  /** The path or package name that identifies the dependency in messages and baselines. */
  label: string;
  /** The repository paths that the dependency may resolve to. A rule must match all of them. */
  paths?: string[];
  /** The package name and the qualified name within the package. A rule must match at least one. */
  names?: string[];
  /** Whether `names` refers to code in the repository, such as a workspace package or an alias. */
  isInternalName?: boolean;
  /** Whether the first segment of `names` may be a variable. */
  mayBeVariable?: boolean;
  /** Set if the dependency is a reference in code rather than an import. */
  isUse?: true;
}

export interface DependencyLister {
  listImports(file: SourceFile): ImportDependency[];
  /** The imports of a stylesheet, or of a component's `<style>` elements. */
  listStyleImports(path: string): ImportDependency[];
  listUses(file: SourceFile): ImportDependency[];
}
