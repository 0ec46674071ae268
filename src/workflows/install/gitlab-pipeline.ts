/** Reads the parts of a project's GitLab pipeline that determine the stage and the rules of ctx's jobs. */
import { isScalar, parseAllDocuments, visit, type YAMLMap } from 'yaml';
import { listGitFilesByPattern } from '../../platform/git/git-index.js';
import type { Repo } from '../../workspace/repo.js';
import { readEditableText } from './edits/changes.js';
import { readYamlList } from './edits/yaml-list.js';

export const GITLAB_PIPELINE = '.gitlab-ci.yml';
export const GITLAB_JOBS_FILE = '.gitlab/ctx.yml';

const MERGE_REQUEST_CONDITION = /(?<!!=\s*["'])merge_request_event|\$CI_MERGE_REQUEST_\w+\b(?!\s*==\s*null)/;

export function selectGitlabStage(repo: Repo, gitRoot: string): string {
  const stages = readYamlList(readEditableText(repo, GITLAB_PIPELINE, gitRoot) ?? '', 'stages').filter(
    (name) => name[0] !== '.',
  );
  return stages.includes('test') ? 'test' : (stages[0] ?? 'test');
}

function listScalars(node: unknown): string[] {
  const values: string[] = [];
  visit(node as YAMLMap, { Scalar: (_key, { value }) => void values.push(String(value)) });
  return values;
}

/** Returns every YAML mapping in the pipeline file and in the local files that it includes. */
async function listPipelineMappings(repo: Repo, gitRoot: string): Promise<YAMLMap[]> {
  const mappings: YAMLMap[] = [];
  const paths = new Set([GITLAB_PIPELINE]);
  for (const path of paths) {
    for (const document of parseAllDocuments(readEditableText(repo, path, gitRoot) ?? '')) {
      visit(document, { Map: (_key, mapping) => void mappings.push(mapping) });
      const pathspecs = listScalars(document.get('include', true) ?? null)
        .filter((value) => /^(?!.*(:|\.\.)).*\.ya?ml$/.test(value))
        .map((value) => value.replace(/^\/+/, ''));
      if (pathspecs.length === 0) continue;
      const included = await listGitFilesByPattern(gitRoot, pathspecs);
      for (const includedPath of included) if (includedPath !== GITLAB_JOBS_FILE) paths.add(includedPath);
    }
  }
  return mappings;
}

/**
 * Without `workflow:rules`, a job that has no rules is excluded from merge request pipelines. ctx's jobs opt in only if
 * the project already has such pipelines, because opting in would otherwise create a pipeline without the project's
 * jobs.
 */
export async function needsMergeRequestRules(repo: Repo, gitRoot: string): Promise<boolean> {
  const mappings = await listPipelineMappings(repo, gitRoot);
  if (mappings.some((mapping) => mapping.hasIn(['workflow', 'rules']))) return false;
  return mappings.some((mapping) => {
    const condition = mapping.get('if', true);
    if (!isScalar(condition)) return listScalars(mapping.get('only', true) ?? null).includes('merge_requests');
    return MERGE_REQUEST_CONDITION.test(String(condition.value)) && mapping.get('when') !== 'never';
  });
}
