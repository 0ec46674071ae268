/** Checks each component of the installation, and suggests a fix for each problem. */
import { buildArtifacts } from '../../pipeline/build.js';
import { isFresh } from '../../pipeline/compare.js';
import { createWorkTreeStore } from '../../pipeline/stores/work-tree-store.js';
import { CACHE_DIRECTORY, CONFIG_FILE, isArtifact, METAPROJECT_DIRECTORY } from '../../platform/fs/layout.js';
import { findIgnoredPaths } from '../../platform/git/path-rules.js';
import { findGitRoot } from '../../platform/git/root.js';
import { isShallowClone } from '../../platform/git/state.js';
import { type Diagnostic, Failure } from '../../util/errors.js';
import { formatCount } from '../../util/text.js';
import type { Repo } from '../../workspace/repo.js';
import { ADAPTERS } from './agents/adapters.js';
import { createAgentEdits, detectAgents } from './agents/config-edits.js';
import { checkInstructionLimit } from './agents/instruction-limit.js';
import { AGENTS_FILE } from './agents-md.js';
import { CI_FILES, CI_HOSTS, type CiHost, createCiEdits, diagnoseCiJobs } from './ci.js';
import { type ChangePlan, planChanges, readEditableText } from './edits/changes.js';
import type { ReversibleEdit } from './edits/edit.js';
import { planHookInstall } from './hooks/hook-managers.js';
import { getMissingLauncherHint } from './launcher.js';
import { createSetupEdits } from './setup.js';

export interface ComponentDiagnostic extends Diagnostic {
  component: string;
  /** `off` marks an optional component that is not installed. */
  status: 'ok' | 'off' | 'warning' | 'error';
}

type CheckResult = Omit<ComponentDiagnostic, 'component'>;
type DoctorCheck = (repo: Repo) => CheckResult[] | Promise<CheckResult[]>;

const getProblemsOrOkResult = (problems: CheckResult[], message: string): CheckResult[] =>
  problems.length > 0 ? problems : [{ status: 'ok', message }];

function diagnosePendingChanges({ changes, manualSteps }: ChangePlan, command: string): CheckResult[] {
  const remedy = `Run \`ctx ${command}\`.`;
  const paths = changes.map(({ path }) => path).join(', ');
  const staleResults: CheckResult[] = paths
    ? [{ status: 'warning', message: `Missing or out of date: ${paths}.`, remedy }]
    : [];
  // A step with an empty `snippet` is a file that the user customized, which is not a problem.
  const requiredSteps = manualSteps.filter(({ snippet }) => snippet !== '');
  return staleResults.concat(
    requiredSteps.map(({ path, reason }) => ({
      status: 'warning',
      file: path,
      message: `Cannot edit this file: ${reason}.`,
      remedy: `Fix the file, or add the snippet that \`ctx ${command}\` prints.`,
    })),
  );
}

const isAnyEditApplied = (repo: Repo, edits: ReversibleEdit[]) => planChanges(repo, edits, 'revert').changes.length > 0;

const checkSetup: DoctorCheck = async (repo) => {
  const checkedOutEdits = (await createSetupEdits(repo)).filter(
    ({ path }) => !repo.snapshot.listing.files.get(path)?.sparse,
  );
  return getProblemsOrOkResult(diagnosePendingChanges(planChanges(repo, checkedOutEdits), 'init'), 'Up to date.');
};

const checkArtifacts: DoctorCheck = async (repo) =>
  isFresh(await buildArtifacts(repo, { write: false }))
    ? [{ status: 'ok', message: 'Up to date.' }]
    : [{ status: 'error', message: 'Stale.', remedy: 'Run `ctx build` and commit the result.' }];

const checkGit: DoctorCheck = async (repo) => {
  const { root, snapshot } = repo;
  if (!snapshot.inGit) return [{ status: 'off', message: 'Not a git repository.', remedy: 'Run `git init`.' }];
  const committedPaths = [CONFIG_FILE, AGENTS_FILE, ...createWorkTreeStore(repo).keys.keys()];
  const ignored = findIgnoredPaths(repo.root, committedPaths);
  const problems: CheckResult[] = [];
  const addProblem = (status: CheckResult['status'], message: string, remedy: string) =>
    problems.push({ status, message, remedy });
  if (ignored[0]) {
    const { path, file, line, pattern } = ignored[0];
    const othersSuffix = ignored.length > 1 ? ` and ${formatCount(ignored.length - 1, 'other file')}` : '';
    const message = `"${pattern}" ignores ${path}${othersSuffix}, which must be committed.`;
    problems.push({ status: 'error', file, line, message, remedy: 'Remove or narrow that rule, then run `ctx init`.' });
  } else if (committedPaths.some((path) => (isArtifact(path) || snapshot.has(path)) && snapshot.isUntracked(path))) {
    addProblem('warning', 'Some ctx files are untracked.', `Run \`git add ${METAPROJECT_DIRECTORY} ${AGENTS_FILE}\`.`);
  }
  if (snapshot.listing.tracksCache) {
    addProblem(
      'error',
      'The cache is disabled because it contains tracked files.',
      `Run \`git rm -rf ${CACHE_DIRECTORY}\`.`,
    );
  }
  if (await isShallowClone(root)) {
    addProblem(
      'warning',
      'The clone is shallow, so results based on history are incomplete.',
      'Run `git fetch --unshallow`.',
    );
  }
  return getProblemsOrOkResult(problems, 'All ctx files are tracked.');
};

const checkLauncher: DoctorCheck = (repo) => {
  const remedy = getMissingLauncherHint(repo);
  if (remedy) return [{ status: 'warning', message: 'Agents cannot find the ctx executable.', remedy }];
  return [{ status: 'ok', message: `ctx ${CTX_VERSION} on Node ${process.versions.node}.` }];
};

const checkAgents: DoctorCheck = (repo) =>
  detectAgents(repo).flatMap((id) => {
    const { name } = ADAPTERS[id];
    const [edits, command] = [createAgentEdits(repo, id), `install agents ${id}`];
    const plan = planChanges(repo, edits);
    if (plan.changes.length > 0 && !isAnyEditApplied(repo, edits)) {
      return [{ status: 'off', message: `${name} is not configured.`, remedy: `Run \`ctx ${command}\`.` }];
    }
    const problems = diagnosePendingChanges(plan, command);
    const truncation = problems.length === 0 && checkInstructionLimit(repo, ADAPTERS[id]);
    return getProblemsOrOkResult(
      truncation ? [{ status: 'warning', ...truncation }] : problems,
      `${name} is configured.`,
    );
  });

const checkHooks: DoctorCheck = (repo) => {
  if (!repo.snapshot.inGit) return [];
  const { edits, possibleEdits, checkActivation } = planHookInstall(repo);
  if (!isAnyEditApplied(repo, possibleEdits))
    return [{ status: 'off', message: 'Not installed.', remedy: 'Run `ctx install hooks`.' }];
  const problems = diagnosePendingChanges(planChanges(repo, edits), 'install hooks');
  const activationProblem = problems.length === 0 && checkActivation();
  return getProblemsOrOkResult(
    activationProblem ? [{ status: 'warning', ...activationProblem }] : problems,
    'Installed.',
  );
};

const checkCi: DoctorCheck = async (repo) => {
  if (!repo.snapshot.inGit) return [];
  const checkHost = async (host: CiHost): Promise<CheckResult[]> => {
    const file = CI_FILES[host];
    const text = readEditableText(repo, file, findGitRoot(repo).top);
    if (text === undefined) return [];
    const checkResult = diagnoseCiJobs(repo, host);
    if (checkResult) return [checkResult];
    return getProblemsOrOkResult(
      diagnosePendingChanges(planChanges(repo, await createCiEdits(repo, host)), `install ci ${host}`),
      `${file} is up to date.`,
    );
  };
  const checkResults = (await Promise.all(CI_HOSTS.map(checkHost))).flat();
  return checkResults.length > 0
    ? checkResults
    : [{ status: 'off', message: 'Not installed.', remedy: 'Run `ctx install ci`.' }];
};

/** Converts a thrown `Failure` to diagnoses, because `ctx doctor` must work when other commands fail. */
async function runCheck(component: string, operation: () => ReturnType<DoctorCheck>): Promise<ComponentDiagnostic[]> {
  try {
    return (await operation()).map((checkResult) => ({ component, ...checkResult }));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return error.problems.map((problem) => ({ component, status: 'error', ...problem }));
  }
}

export async function diagnoseInstallation(open: () => Promise<Repo>): Promise<ComponentDiagnostic[]> {
  let repo: Repo | undefined;
  const diagnoses = await runCheck('config', async () => {
    repo = await open();
    return [{ status: 'ok', message: 'Valid.' }];
  });
  if (!repo) return diagnoses;
  for (const [component, check] of Object.entries({
    setup: checkSetup,
    artifacts: checkArtifacts,
    git: checkGit,
    executable: checkLauncher,
    agents: checkAgents,
    hooks: checkHooks,
    ci: checkCi,
  })) {
    diagnoses.push(...(await runCheck(component, () => check(repo!))));
  }
  return diagnoses;
}
