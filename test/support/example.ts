// Creates the example project from its fixture sources, with .metaproject-example as its .metaproject directory.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createSandbox } from './sandbox.js';

export const REPOSITORY_ROOT = fileURLToPath(new URL('../..', import.meta.url));

export function createExampleProject() {
  const sandbox = createSandbox();
  sandbox.git('config', 'user.name', 'test');
  cpSync(join(REPOSITORY_ROOT, 'test/fixtures/example'), sandbox.root, { recursive: true });
  cpSync(join(REPOSITORY_ROOT, '.metaproject-example'), join(sandbox.root, '.metaproject'), { recursive: true });
  sandbox.commit();
  return sandbox;
}
