/** Defines the `ctx build` command. */
import { Failure } from '../util/errors.js';
import { defineCommand } from './command.js';
import { type BuildResult, formatBuildResult, runBuild } from './shared/build-result.js';

export default defineCommand({
  summary: 'Write the artifacts in .metaproject/, or check that they are up to date.',
  effect: 'setup',
  parameters: {
    check: { type: 'boolean', description: 'List stale artifacts without writing, and exit 1 if there are any.' },
    staged: {
      type: 'boolean',
      description: 'Build from the git index instead of the work tree, and stage the artifacts.',
    },
    watch: { type: 'boolean', description: 'Keep running, and rebuild whenever a file changes.' },
  },
  async run({ check, staged, watch }, session): Promise<BuildResult> {
    if (!watch) return runBuild(await session.open({ staged }), check);
    if (check || staged) {
      throw new Failure({ message: '--watch cannot be combined with --check or --staged.' });
    }
    return (await import('../pipeline/watch.js')).watchAndBuild(session.root, session.reporter);
  },
  text: (result, { staged }) => formatBuildResult(result, staged),
  exitCode: ({ check, fresh }) => Number(check && !fresh),
});
