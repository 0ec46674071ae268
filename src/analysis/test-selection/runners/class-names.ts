/** Lists the test class names by which JVM and .NET runners select tests. */
import { getFileStem } from '../../../util/paths.js';
import type { TestFile } from './runner.js';

/** Returns the qualified names of the file's top-level classes. */
export function listClassNames({ source }: TestFile): string[] {
  const classes = source.definitions.filter(
    ({ kind, parent }) => kind === 'class' && (!parent || parent.kind === 'namespace'),
  );
  const names = classes.length > 0 ? classes.map(({ qualifiedName }) => qualifiedName) : [getFileStem(source.path)];
  return names.map((name) => [source.summary.namespace, name].filter(Boolean).join('.'));
}
