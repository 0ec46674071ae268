// PATH helpers for tests of git hooks and CI jobs.
import { chmodSync, existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { CLI, createSandbox, createTemporaryDirectory, ENV } from '../../support/sandbox.js';

export function isInstalled(program) {
  return process.env.PATH.split(delimiter).some((directory) => existsSync(join(directory, program)));
}

/** Returns options for `sandbox.run` that put `ctx` and the shell scripts in `extraScripts` on PATH. */
export function createPathOptions(extraScripts = {}) {
  const scripts = { ctx: `exec "${process.execPath}" "${CLI}" "$@"`, ...extraScripts };
  const bin = createSandbox({}, { git: false });
  for (const [name, script] of Object.entries(scripts)) {
    bin.write({ [name]: `#!/bin/sh\n${script}\n` });
    chmodSync(join(bin.root, name), 0o755);
  }
  const path = Object.keys(ENV).find((name) => name.toUpperCase() === 'PATH');
  return { env: { [path]: bin.root + delimiter + ENV[path], PRE_COMMIT_HOME: createTemporaryDirectory() } };
}
