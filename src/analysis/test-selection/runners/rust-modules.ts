/** Computes the module path of a Rust file, and the Cargo features required to compile its tests. */
import type { Graph } from '../../../code/graph/graph.js';
import type { SourceFile } from '../../../code/graph/source-file.js';
import { MODULE_PREFIX } from '../../../code/languages/rust/specifiers.js';
import { memoize, memoizeWeak } from '../../../util/collections.js';
import type { Repo } from '../../../workspace/repo.js';
import { listPositiveOperands } from './conditions.js';

export interface ModuleLocation {
  /** The path of the crate root file, where the chain of `mod` declarations starts. */
  crateRoot: string;
  /** The module path from the crate root. */
  segments: string[];
  /**
   * The Cargo features required by the `mod` declarations from the crate root, and by the inner attributes of the
   * declaring files.
   */
  features: string[];
}

const COMMENT_OR_STRING = /"(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[\s\S]*?\*\//g;
/** Matches consecutive attributes, and captures the module name if they annotate a `mod` item. */
const ATTRIBUTED_ITEM = /((?:#!?\[[^\]]*\]\s*)+)(?:(?:pub(?:\([^)]*\))?\s+)?mod\s+(?:r#)?(\w+)\s*([;{]))?/g;
const TEST_ATTRIBUTE = /#\[(?:\w+::)*\w*test\w*[(\]]/;

function listFeatures(attributes: string): string[] {
  const conditions = [...attributes.matchAll(/\[cfg(\([^\]]*)\]|\[cfg_attr\(([^\]]*?),\s*ignore\b/g)];
  return conditions
    .flatMap(([, required, ignoredIf]) => listPositiveOperands(required ?? `not(${ignoredIf})`))
    .flatMap((operand) => /^feature\s*=\s*"(.*)"$/.exec(operand)?.[1] ?? []);
}

const getAttributeReader = memoizeWeak((repo: Repo) =>
  memoize((path: string) => {
    const code = repo.snapshot.readText(path).replace(COMMENT_OR_STRING, (token) => (token[0] === '"' ? token : ''));
    return [...code.matchAll(ATTRIBUTED_ITEM)].map(([, attributes, moduleName, opener]) => ({
      innerFeatures: listFeatures(attributes!.match(/#!\[[^\]]*\]/g)?.join('') ?? ''),
      features: listFeatures(attributes!),
      moduleName,
      isTestItem: TEST_ATTRIBUTE.test(attributes!) || (opener === '{' && /\btest/.test(attributes! + moduleName)),
    }));
  }),
);

/** Lists the Cargo features required by the file itself, its inline test modules and its test functions. */
export function listOwnFeatures(repo: Repo, { path }: SourceFile): string[] {
  return getAttributeReader(repo)(path).flatMap((item) => (item.isTestItem ? item.features : item.innerFeatures));
}

function findDeclaration(graph: Graph, file: SourceFile): { parent: SourceFile; segments: string[] } | undefined {
  for (const { file: parent, line, kind } of graph.listImporters(file)) {
    if (kind !== 'lazy') continue;
    const declarations = parent.summary.imports.filter(
      (fact) => fact.line === line && fact.specifier.startsWith(MODULE_PREFIX),
    );
    const fact =
      declarations.find(({ specifier }) => file.path.includes(specifier.slice(MODULE_PREFIX.length))) ??
      declarations[0];
    if (fact) return { parent, segments: fact.specifier.slice(MODULE_PREFIX.length).split('::') };
  }
  return undefined;
}

export function locateModule(repo: Repo, graph: Graph, file: SourceFile): ModuleLocation {
  const location: ModuleLocation = { crateRoot: file.path, segments: [], features: [] };
  const chain = new Set([file]);
  for (const child of chain) {
    const declaration = findDeclaration(graph, child);
    if (!declaration || chain.has(declaration.parent)) break;
    const { parent, segments } = declaration;
    chain.add(parent);
    location.crateRoot = parent.path;
    location.segments.unshift(...segments);
    for (const { moduleName, features, innerFeatures } of getAttributeReader(repo)(parent.path))
      location.features.push(...(moduleName && segments.includes(moduleName) ? features : innerFeatures));
  }
  return location;
}
