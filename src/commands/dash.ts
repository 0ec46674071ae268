/** Defines the `ctx dash` command. */
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CACHE_DIRECTORY } from '../platform/fs/layout.js';
import { runFileOperation, writeFileAtomic } from '../platform/fs/write-file.js';
import { Failure } from '../util/errors.js';
import { defineCommand } from './command.js';

export interface DashResult {
  /** The absolute path of the HTML file. */
  path: string;
  /** The `file:` URL of `path`. */
  url: string;
}

const FILE_NAME = 'dashboard.html';
const GENERATOR_MARKER = '<meta name="generator" content="ctx dash">';

function writeDashboard(path: string, html: string): string {
  const exists = existsSync(path);
  const existingText = exists ? runFileOperation('read', path, () => readFileSync(path, 'utf8')) : '';
  if (existingText !== '' && !existingText.includes(GENERATOR_MARKER)) {
    throw new Failure({
      file: path,
      message: 'Cannot overwrite this file: it is not a dashboard that ctx generated.',
      remedy: 'Delete it, or pass another path to --out.',
    });
  }
  // `path` comes from `--out`, so symlinks are followed.
  const target = exists ? realpathSync(path) : path;
  writeFileAtomic(dirname(target), basename(target), html);
  return path;
}

export default defineCommand({
  summary: 'Write an offline HTML dashboard: dependency map, health, hotspots, canon, memory and tasks.',
  effect: 'setup',
  parameters: {
    out: {
      type: 'string',
      description: `The output file. Defaults to ${CACHE_DIRECTORY}/${FILE_NAME}, which git ignores.`,
    },
  },
  async run({ out }, { open, root, cwd }): Promise<DashResult> {
    const repo = await open();
    const [{ loadDashboardData }, { renderDashboardPage }] = [
      await import('../workflows/dashboard/data.js'),
      await import('../workflows/dashboard/page.js'),
    ];
    const html = renderDashboardPage(await loadDashboardData(repo));
    const path =
      out === undefined
        ? repo.cache.writeRaw(FILE_NAME, [Buffer.from(html)])
        : writeDashboard(resolve(root, cwd, out), html);
    if (!path)
      throw new Failure({
        message: `Cannot write ${CACHE_DIRECTORY}/${FILE_NAME}.`,
        remedy: 'Pass a writable path to --out.',
      });
    return { path, url: pathToFileURL(path).href };
  },
  text: ({ url }) => [{ lines: [`Open ${url}`] }],
});
