/** Determines which files are compiled together, from their `//go:build` lines and file name suffixes. */

import { memoize } from '../../../util/collections.js';
import { getBaseName } from '../../../util/paths.js';
import type { FileSummary } from '../../facts/facts.js';

const UNIX_SYSTEMS = 'linux darwin freebsd openbsd netbsd dragonfly solaris illumos aix android ios hurd'.split(' ');
export const OPERATING_SYSTEMS = [...UNIX_SYSTEMS, ...'windows plan9 js wasip1 zos'.split(' ')];
export const ARCHITECTURES =
  'amd64 arm64 386 arm wasm riscv64 loong64 s390x ppc ppc64 ppc64le mips mipsle mips64 mips64le sparc64'.split(' ');
const IMPLIED_SYSTEM: Record<string, string> = { android: 'linux', ios: 'darwin', illumos: 'solaris' };
const MAX_TOKENS = 200;

type BuildContext = (tag: string) => boolean;

function evaluateConstraint(tokens: string[], build: BuildContext): boolean {
  let position = 0;
  function parseOperand(): boolean {
    const token = tokens[position++] ?? '';
    if (token === '!') return !parseOperand();
    if (token !== '(') return build(token);
    const inner = parseDisjunction();
    position++;
    return inner;
  }
  function parseChain(operator: string, parsePart: () => boolean): boolean[] {
    const parts = [parsePart()];
    for (; tokens[position] === operator; parts.push(parsePart())) position++;
    return parts;
  }
  const parseDisjunction = () => parseChain('||', () => parseChain('&&', parseOperand).every(Boolean)).some(Boolean);
  return tokens.length === 0 || parseDisjunction();
}

function tokenizeConstraint(path: string, summary: FileSummary | undefined): string[] {
  const suffixes = getBaseName(path)
    .replace(/(_test)?\.go$/, '')
    .split('_')
    .slice(1);
  const architecture = ARCHITECTURES.includes(suffixes.at(-1)!) ? suffixes.pop() : undefined;
  const system = OPERATING_SYSTEMS.includes(suffixes.at(-1)!) ? suffixes.pop() : undefined;
  const declaredConstraint = summary?.buildConstraint;
  const expression = [declaredConstraint && `(${declaredConstraint})`, system, architecture].filter(Boolean).join('&&');
  return expression.match(/[\w.]+|&&|\|\||[!()]/g)?.slice(0, MAX_TOKENS) ?? [];
}

/** Returns the first build context that satisfies `tokens`, preferring linux/amd64 with no custom tags. */
function selectBuildContext(tokens: string[]): BuildContext | undefined {
  const requiredTags = tokens.filter((token, index) => /^\w/.test(token) && tokens[index - 1] !== '!');
  const customTags = requiredTags.filter(
    (tag) => tag !== 'unix' && !OPERATING_SYSTEMS.includes(tag) && !ARCHITECTURES.includes(tag),
  );
  for (const tags of [[], customTags])
    for (const system of OPERATING_SYSTEMS)
      for (const architecture of ARCHITECTURES) {
        const enabledTags = [
          ...tags,
          system,
          IMPLIED_SYSTEM[system],
          architecture,
          'gc',
          UNIX_SYSTEMS.includes(system) && 'unix',
        ];
        const isTagEnabled = (tag: string) => enabledTags.includes(tag) || tag.startsWith('go1.');
        if (evaluateConstraint(tokens, isTagEnabled)) return isTagEnabled;
      }
  return undefined;
}

export function createSameBuildCheck(sources: Map<string, FileSummary>): (from: string, other: string) => boolean {
  const getConstraint = memoize((path: string) => tokenizeConstraint(path, sources.get(path)));
  const getBuildContext = memoize((path: string) => selectBuildContext(getConstraint(path)));
  return (from, other) => {
    const build = getBuildContext(from);
    const isVisible = from.endsWith('_test.go') || !other.endsWith('_test.go');
    return isVisible && (!build || evaluateConstraint(getConstraint(other), build));
  };
}
