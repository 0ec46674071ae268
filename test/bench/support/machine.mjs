// Shared benchmark helpers: temporary directories, git, the CLI path and CPU timing.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../../dist/cli.js', import.meta.url));

/** The subprocess environment. It omits NODE_EXTRA_CA_CERTS, which triples Node's startup time. */
export const ENV = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(GIT_|NODE_EXTRA_CA_CERTS)/.test(name))),
  GIT_AUTHOR_NAME: 'bench',
  GIT_AUTHOR_EMAIL: 'bench@example.invalid',
  GIT_COMMITTER_NAME: 'bench',
  GIT_COMMITTER_EMAIL: 'bench@example.invalid',
};

const MS_PER_TICK = 10;

export function runGit(directory, args, input) {
  const options = { cwd: directory, env: ENV, input, encoding: 'utf8', maxBuffer: 2 ** 30 };
  return execFileSync('git', ['-c', 'gc.auto=0', '-c', 'advice.detachedHead=false', ...args], options).trim();
}

export function commitAllFiles(directory) {
  runGit(directory, ['add', '--all']);
  runGit(directory, ['commit', '--quiet', '--no-verify', '--no-gpg-sign', '--allow-empty', '--message', 'Benchmark']);
}

export function writeFiles(directory, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), text);
  }
}

export async function runInTemporaryDirectory(callback) {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'ctx-bench-')));
  try {
    return await callback(directory);
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}

export function runInClone(repository, callback) {
  return runInTemporaryDirectory((directory) => {
    runGit(directory, ['clone', '--quiet', '--shared', realpathSync(repository), '.']);
    return callback(directory);
  });
}

/** Returns the CPU milliseconds used by process `pid` and its exited children. NaN without Linux's /proc. */
export function getCpuTime(pid, { childrenOnly = false } = {}) {
  if (!existsSync(`/proc/${pid}/stat`)) return Number.NaN;
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  return fields.slice(childrenOnly ? 13 : 11, 15).reduce((sum, ticks) => sum + ticks * MS_PER_TICK, 0);
}

export function computeMedian(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function printTable(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => `${row[column]}`.length)));
  for (const row of rows) {
    console.log(row.map((value, column) => `${value}`[column ? 'padStart' : 'padEnd'](widths[column])).join('  '));
  }
}
