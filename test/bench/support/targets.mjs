// Selects query targets in any repository: its most referenced code, which is the most expensive to query.
import { readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';

/** Selects the query targets from `files` and `definitions`, which are the result of `graph hubs`. */
export function selectTargets({ files, definitions }) {
  const hub = definitions.find(({ kind }) => kind === 'function' || kind === 'method') ?? definitions[0];
  if (!hub) throw new Error('Cannot select a query target: no source file references another.');
  const name = hub.id.split(/[#.]/).at(-1);
  return {
    symbol: hub.id,
    name,
    file: hub.file,
    line: hub.line,
    directory: posix.dirname(hub.file),
    centralFile: files[0].file,
    otherFile: files.at(-1).file,
    task: `Fix the wrong result of ${name} when the input of ${posix.parse(files[0].file).name} is empty`,
  };
}

/**
 * Changes the first number or string literal after the definition's line, in any language, and preserves the signature.
 */
export function editBody(root, { file, line }) {
  const lines = readFileSync(join(root, file), 'utf8').split('\n');
  const literal = /^(\s+\w.*?[ (](?:["']\w+|[1-9]))/;
  const lineIndex = lines.findIndex((text, index) => index >= line && literal.test(text));
  if (lineIndex < 0) lines.splice(line, 0, '');
  else lines[lineIndex] = lines[lineIndex].replace(literal, (before) => `${before}1`);
  writeFileSync(join(root, file), lines.join('\n'));
}
