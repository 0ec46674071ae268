// Runs the evaluation commands from tests.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { ENV } from '../../support/sandbox.js';

const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'));

/** Runs the last step of an npm script. The first step is skipped, because it rebuilds dist/ while other tests use it. */
export function runScript(name, ...args) {
  const path = scripts[name].split(' ').at(-1);
  return spawnSync(process.execPath, [path, ...args], { env: ENV, encoding: 'utf8' });
}

export function runScriptForJson(name, ...args) {
  const { status, stdout, stderr } = runScript(name, '--json', ...args);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

export function isInstalled(program, versionArgument) {
  return spawnSync(program, [versionArgument]).status === 0;
}
