/** Runs the configured health tools, and pins their output. */
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { CONFIG_FILE } from '../../platform/fs/layout.js';
import { runSubprocess, type SubprocessResult } from '../../platform/subprocess.js';
import { createOutputRedactor } from '../../scan/subprocess-output.js';
import { Failure } from '../../util/errors.js';
import { formatCount } from '../../util/text.js';
import type { HealthTool } from '../../workspace/config.js';
import type { Repo } from '../../workspace/repo.js';
import { COVERAGE_FORMATS } from '../reports/formats/coverage-formats.js';
import { pinCoverage, pinReport } from '../reports/pin.js';
import { readToolOutput, type ToolOutput } from '../reports/tool-output.js';

export interface ToolRun {
  name: string;
  /** `run` if the tool produced a result, with or without findings. Otherwise the previously pinned data is kept. */
  status: 'run' | 'failed' | 'missing';
  detail: string;
}

async function pinToolOutput(
  repo: Repo,
  { name, format }: HealthTool,
  output: ToolOutput,
  run: SubprocessResult,
): Promise<string> {
  const isCoverage = format
    ? format in COVERAGE_FORMATS
    : Object.values(COVERAGE_FORMATS).some(({ marker }) => marker.test(output.text));
  if (isCoverage)
    return `coverage for ${formatCount((await pinCoverage(repo, [output], { name, format })).files, 'file')}`;
  const options = { name, format, needsFindings: run.outcome === 'failed' };
  return formatCount((await pinReport(repo, [output], options)).findings, 'finding');
}

async function runTool(tool: HealthTool, initialRepo: Repo, openRepo: () => Promise<Repo>): Promise<ToolRun> {
  const { name, command, output: file } = tool;
  const getOutputMtime = () => file && statSync(resolve(initialRepo.root, file), { throwIfNoEntry: false })?.mtimeMs;
  const previousMtime = getOutputMtime();
  initialRepo.reporter.note(`Running ${name}: ${command}`);
  const run = await runSubprocess(command, {
    cwd: initialRepo.root,
    timeoutSeconds: initialRepo.config.health.timeLimit,
  });
  const lastLine = createOutputRedactor(initialRepo)(run.output).trim().split('\n').at(-1)!.slice(0, 200);
  const createFailedRun = (cause: string): ToolRun => ({
    name,
    status: 'failed',
    detail: `${cause} ${lastLine}`.trim(),
  });
  if (run.outcome === 'missing') return { name, status: 'missing', detail: lastLine };
  if (run.outcome === 'timeout' || run.outcome === 'overflow')
    return createFailedRun(run.outcome === 'timeout' ? 'Timed out.' : 'Exceeded the output limit.');
  if (file && getOutputMtime() === previousMtime)
    return createFailedRun(`Exited with code ${run.exitCode} without writing ${file}.`);
  try {
    const repo = await openRepo();
    const stdoutOutput = { file: name, text: run.stdout, origins: ['here'], mtimeMs: Date.now() };
    const output = file ? readToolOutput(repo, '', file) : stdoutOutput;
    return { name, status: 'run', detail: `Pinned ${await pinToolOutput(repo, tool, output, run)}.` };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return createFailedRun(`Exited with code ${run.exitCode} without a valid report. ${error.problems[0]!.message}`);
  }
}

/**
 * Runs the tools sequentially, because they often share a build directory. `openRepo` takes a new snapshot after each
 * run.
 */
export async function runTools(openRepo: () => Promise<Repo>): Promise<ToolRun[]> {
  const repo = await openRepo();
  if (repo.config.health.tools.length === 0) {
    const remedy = 'Add one to "health.tools", such as { "name": "eslint", "command": "npx eslint --format json" }.';
    throw new Failure({ file: CONFIG_FILE, message: 'No tools are configured.', remedy });
  }
  const runs: ToolRun[] = [];
  for (const tool of repo.config.health.tools) runs.push(await runTool(tool, repo, openRepo));
  return runs;
}
