/** Parses the module paths and locations in `go.mod` and `go.work` files. */
import { getDirectory, joinPath } from '../../../util/paths.js';

interface GoModule {
  directory: string;
  /** The module path, or undefined for a `go.work` file. */
  path: string | undefined;
  required: string[];
  /** The module paths that `replace` directives map to local directories. */
  replaced: { path: string; directory: string }[];
}

/** Returns each directive as a list of words, with parenthesized blocks expanded. */
function parseDirectives(text: string): string[][] {
  let block: string[] = [];
  return text.split('\n').flatMap((line) => {
    const words = [...line.replace(/(^|\s)\/\/.*/, '').matchAll(/"([^"]*)"|`([^`]*)`|[()]|[^\s()]+/g)].map(
      (match) => match[1] ?? match[2] ?? match[0],
    );
    if (words[1] === '(') block = words.slice(0, 1);
    if (words.includes(')')) block = [];
    return words.length === 0 || words.includes('(') || words.includes(')') ? [] : [[...block, ...words]];
  });
}

export function readGoModule(manifest: string, text: string): GoModule {
  const directory = getDirectory(manifest);
  const directives = parseDirectives(text);
  const listDirectives = (verb: string) => directives.filter((words) => words[0] === verb && words.length > 1);
  return {
    directory,
    path: listDirectives('module')[0]?.[1],
    required: listDirectives('require').map((words) => words[1]!),
    replaced: listDirectives('replace')
      .filter((words) => words.at(-1)!.startsWith('.'))
      .map((words) => ({ path: words[1]!, directory: joinPath(directory, words.at(-1)!.replaceAll('\\', '/')) })),
  };
}
