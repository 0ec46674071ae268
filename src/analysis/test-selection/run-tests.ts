/** Runs test batches, and verifies that each selected file was executed. */
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type LoggedRun, runCommandWithLog } from '../../logs/logged-run.js';
import { groupBy } from '../../util/collections.js';
import type { Repo } from '../../workspace/repo.js';
import { describeBatch, type TestBatch } from './commands.js';
import { expandReferences } from './runners/environment.js';
import type { RunnerInvocation, SelectedFile } from './runners/runner.js';
import type { SelectedTest } from './select.js';

export interface TestRun extends LoggedRun {
  command: string;
  /** The files whose selected tests did not run although the command exited 0. */
  notRun: string[];
}

async function runProcess(repo: Repo, invocation: RunnerInvocation, files: SelectedFile[]): Promise<TestRun> {
  const { cwd, env = {}, verifier } = invocation;
  const command = describeBatch({ invocation, files }).line;
  repo.reporter.note(`$ ${command}`);
  const reportDirectory = mkdtempSync(join(tmpdir(), 'ctx-tests-'));
  const reportPath = join(reportDirectory, 'report.json');
  try {
    const run = { output: '', report: '', directory: join(repo.root, cwd), startTime: Date.now() };
    const result = await runCommandWithLog(
      repo,
      invocation.buildArgv(files, verifier.getReportArguments?.(reportPath, files) ?? []),
      {
        cwd,
        env: { ...expandReferences(env), ...verifier.getReportEnvironment?.(reportPath) },
        onOutput: (output) => {
          run.output = output;
        },
      },
    );
    if (existsSync(reportPath)) run.report = readFileSync(reportPath, 'utf8');
    const notRun: string[] = [];
    for (const file of result.exitCode === 0 ? files : [])
      if (!(await verifier.hasRun(file, run))) notRun.push(file.source.path);
    return { command, ...result, notRun };
  } finally {
    rmSync(reportDirectory, { recursive: true, force: true });
  }
}

export async function runTestBatches(repo: Repo, batches: TestBatch[], tests: SelectedTest[]): Promise<TestRun[]> {
  const casesByPath = new Map(tests.map(({ file, cases }) => [file, cases]));
  const runs: TestRun[] = [];
  for (const { invocation, files } of batches) {
    const selected = files.map((file) => ({ ...file, cases: casesByPath.get(file.source.path)! }));
    for (const group of groupBy(selected, (file) => invocation.verifier.getProcessKey?.(file)).values())
      runs.push(await runProcess(repo, invocation, group));
  }
  return runs;
}
