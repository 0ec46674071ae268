// Helpers for graph tests: small repositories whose comments state the expected target of each call.
import { expect } from 'vitest';
import { createSandbox, dedentText } from './sandbox.js';

const EXPECTATION_COMMENT = /(?:\/\/|#|<!--) ([^\s→]+ → .*?)(?: -->)?$/;
const EXPECTATION_SEPARATOR = /, (?=[^\s→]+ → )/;

/** Returns `{ file, line, name, target }` for each expectation in the comments of `files`. */
function parseExpectations(files) {
  return Object.entries(files).flatMap(([file, text]) =>
    dedentText(text)
      .split('\n')
      .flatMap((source, index) =>
        (EXPECTATION_COMMENT.exec(source)?.[1].split(EXPECTATION_SEPARATOR) ?? []).map((expectation) => {
          const [name, target] = expectation.split(' → ');
          return { file, line: index + 1, name, target };
        }),
      ),
  );
}

function formatTargets(call, symbols, includeSignatures) {
  const targets = call.targets.map(({ id, file, line }) => {
    const name = file === call.file ? id.slice(file.length + 1) : id;
    if (!includeSignatures) return name;
    return `${name} as ${symbols.find((row) => row.id === id && row.line === line).signature}`;
  });
  return `${call.certain ? '' : 'maybe '}${targets.sort().join(' | ')}`;
}

const formatCallSite = ({ file, line, name }) => `${file}:${line} ${name}`;
const formatLinks = (links) => links.map((link) => `${formatCallSite(link)} → ${link.target}`).sort();

/**
 * Asserts that the call links of `files` are exactly those that their comments list, so an unlisted link fails.
 * `// name → target, other → target` lists the calls of `name` and `other` on that line. A target is `Qualified.name` in
 * the same file, `path#Qualified.name`, `maybe A | B`, or `nothing` for a call that must stay unlinked. To select an
 * overload, append `as` and its signature.
 */
export async function expectCalls(files) {
  const { project } = createSandbox(files);
  const { rows: calls } = await project.export({ what: 'calls' });
  const { rows: symbols } = await project.export({ what: 'symbols' });
  const expectations = parseExpectations(files);
  const overloadSites = new Set(expectations.filter(({ target }) => target.includes(' as ')).map(formatCallSite));
  const links = calls.map((call) => ({
    ...call,
    target: formatTargets(call, symbols, overloadSites.has(formatCallSite(call))),
  }));
  expect(expectations.length).toBeGreaterThan(0);
  expect(formatLinks(links)).toEqual(formatLinks(expectations.filter(({ target }) => target !== 'nothing')));
}

/** Returns `from -> to` for each import that resolves within the repository. */
export async function listImports(files) {
  const { rows } = await createSandbox(files).project.export({ what: 'imports' });
  return rows.map(({ file, target, kind }) => `${file} -> ${target}${kind === 'static' ? '' : ` (${kind})`}`);
}

/** Returns `kind Qualified.name: signature` for each definition, prefixed with `+` if it is public. */
export async function listDefinitions(files) {
  const { rows } = await createSandbox(files).project.export({ what: 'symbols' });
  return rows.map(
    (row) => `${row.public ? '+' : ''}${row.kind} ${row.id.slice(row.file.length + 1)}: ${row.signature}`,
  );
}
