// Creates a temporary git repository from inline files, with the ctx CLI and library bound to it.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { openProject } from '../../dist/index.js';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

export const ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(GIT_|GITHUB_|NODE_EXTRA_CA_CERTS)/.test(name)),
  ),
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.invalid',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.invalid',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CONFIG_GLOBAL: join(tmpdir(), 'ctx-test-has-no-git-config'),
};

export const INITIALIZED_PROJECT = { '.metaproject/config.json': '{ "formatVersion": 1 }\n' };

/** If `text` starts with a newline, removes that newline and the first line's indentation from every line. */
export function dedentText(text) {
  if (typeof text !== 'string' || !text.startsWith('\n')) return text;
  const indent = /^\n+([ \t]*)/.exec(text)[1];
  return `${text.replaceAll(`\n${indent}`, '\n').slice(1).trimEnd()}\n`;
}

export function createTemporaryDirectory() {
  const directory = realpathSync.native(mkdtempSync(join(tmpdir(), 'ctx-test-')));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true, maxRetries: 3 }));
  return directory;
}

export function createSandbox(files = {}, { git = true, root = createTemporaryDirectory() } = {}) {
  function runProgram(program, args, { cwd = '', env, input } = {}) {
    const options = { cwd: join(root, cwd), env: { ...ENV, ...env }, input, encoding: 'utf8', maxBuffer: 2 ** 28 };
    const { status, stdout, stderr } = spawnSync(program, args, options);
    return { status, stdout, stderr };
  }
  const sandbox = {
    root,
    run: runProgram,
    /** The in-process library API, which is much faster than spawning the CLI. */
    project: openProject(root),
    ctx: (...args) => runProgram(process.execPath, [CLI, ...args]),
    json: (...args) => JSON.parse(sandbox.ctx(...args, '--json').stdout),
    git(...args) {
      const { status, stdout, stderr } = runProgram('git', args);
      if (status !== 0) throw new Error(`git ${args.join(' ')}: ${stderr}${stdout}`);
      return stdout.trimEnd();
    },
    commit(message = 'change') {
      sandbox.git('add', '--all');
      sandbox.git('commit', '--quiet', '--allow-empty', '--message', message);
      return sandbox.git('rev-parse', 'HEAD');
    },
    write(newFiles) {
      for (const [path, content] of Object.entries(newFiles)) {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        writeFileSync(join(root, path), dedentText(content));
      }
    },
    /** Writes files and stages them: a build and the gate omit untracked files. */
    stage(newFiles) {
      sandbox.write(newFiles);
      sandbox.git('--literal-pathspecs', 'add', '--force', '--', ...Object.keys(newFiles));
    },
    edit(path, from, to) {
      if (!sandbox.read(path).includes(from)) throw new Error(`${path} does not contain ${from}`);
      writeFileSync(
        join(root, path),
        sandbox.read(path).replace(from, () => to),
      );
    },
    read: (path) => readFileSync(join(root, path), 'utf8'),
    exists: (path) => existsSync(join(root, path)),
    remove: (path) => rmSync(join(root, path), { recursive: true }),
  };
  if (git) sandbox.git('init', '--quiet', '--initial-branch=main');
  sandbox.write(files);
  return sandbox;
}
