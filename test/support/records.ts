// Helpers that create records and a project that contains them, and summarize gate findings.
import { openProject } from '../../dist/index.js';
import { createSandbox, INITIALIZED_PROJECT } from './sandbox.js';

export const CANON_DIRECTORY = '.metaproject/canon';

export const SHOP_FILES = {
  'src/db/pool.ts': 'export function query(sql: string) {\n  return sql;\n}\nexport type Row = string;\n',
  'src/ui/page.ts': "import { retry } from '../pay/retry';\nexport const page = () => retry(1);\n",
  'src/pay/retry.ts': `
    export class RetryPolicy {
      next(attempt: number) {
        return attempt * 2;
      }
    }

    export function retry(limit: number) {
      return new RetryPolicy().next(limit);
    }
  `,
};

export function createDecision(frontMatter = '', title = 'A decision', text = 'We do it.') {
  const status = /^status:/m.test(frontMatter) ? '' : 'status: accepted\n';
  return `---\n${status}${frontMatter}\n---\n# ${title}\n\n## Context\n\nWhy.\n\n## Decision\n\n${text}\n\n## Consequences\n\nSome.\n`;
}

export function createShopProject(files = {}) {
  const sandbox = createSandbox({ ...INITIALIZED_PROJECT, ...SHOP_FILES, ...files });
  const warnings = [];
  const project = openProject(sandbox.root, {
    reporter: { warn: (problem) => warnings.push(problem), note() {}, progress() {} },
  });
  /** Returns the gate findings whose rule matches `rules`. The default omits stale artifacts and dead citations. */
  const listFindings = async (rules = /^(?!artifacts-stale|citation-dead)/, request = {}) =>
    (await project.gate(request)).findings.filter(({ rule }) => rules.test(rule));
  const summarizeFindings = async (...args) =>
    (await listFindings(...args)).map(
      ({ severity, rule, file, line }) => `${severity} ${rule} ${file.split('/').at(-1)}:${line}`,
    );
  return { ...sandbox, project, warnings, listFindings, summarizeFindings };
}
