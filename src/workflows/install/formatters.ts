/** Excludes the artifacts from the formatters and linters that a repository uses. */
import { CACHE_DIRECTORY, GENERATED_DIRECTORY, INDEX_FILE, METAPROJECT_DIRECTORY } from '../../platform/fs/layout.js';
import type { Repo } from '../../workspace/repo.js';
import { createManagedBlockEdit } from './edits/block.js';
import type { ReversibleEdit } from './edits/edit.js';
import { createStarterFileEdit } from './edits/whole-file.js';

interface FormatterIntegration {
  /** Matches the formatter's config file names at the root, and its name in any of `TOOL_RUNNER_FILES`. */
  name: RegExp;
  edit: ReversibleEdit;
}

const TOOL_RUNNER_FILES =
  /^(package\.(json5?|yaml)|\.pre-commit-config\.yaml|\.?lefthook\.ya?ml|Makefile|\.github\/workflows\/.*)$/;

function createIgnoreFileEdit(path: string): ReversibleEdit {
  const isCovered = (text: string) => /^(\*\*\/|\/)?\.metaproject(\/|\/\*\*)?\s*$/m.test(text);
  return createManagedBlockEdit(path, `/${INDEX_FILE}\n/${GENERATED_DIRECTORY}/\n/${CACHE_DIRECTORY}/`, { isCovered });
}

export const FORMATTERS: FormatterIntegration[] = [
  // oxfmt reads Prettier's ignore file.
  { name: /prettier|oxfmt/, edit: createIgnoreFileEdit('.prettierignore') },
  { name: /markdownlint(?!-cli2)/, edit: createIgnoreFileEdit('.markdownlintignore') },
  // These two tools have no ignore file, but read a nested config in any directory.
  {
    name: /markdownlint-cli2/,
    edit: createManagedBlockEdit(
      `${METAPROJECT_DIRECTORY}/.markdownlint-cli2.yaml`,
      'ignores: [index.md, generated/**, cache/**]',
    ),
  },
  {
    name: /biome\.json|@biomejs/,
    edit: createStarterFileEdit(
      `${METAPROJECT_DIRECTORY}/biome.json`,
      '{\n\t"root": false,\n\t"files": { "includes": ["!**"] }\n}\n',
    ),
  },
];

export function createFormatterEdits({ snapshot }: Repo): ReversibleEdit[] {
  const searchText = [
    ...snapshot.paths.filter((path) => !path.includes('/')),
    ...snapshot.paths.filter((path) => TOOL_RUNNER_FILES.test(path)).map((path) => snapshot.readText(path)),
  ].join('\n');
  return FORMATTERS.filter(({ name }) => name.test(searchText)).map(({ edit }) => edit);
}
