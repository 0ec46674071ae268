/** The edits that `ctx init` applies before the first build. */
import gitattributes from '../../../templates/install/gitattributes.txt';
import { CONFIG_FILE, METAPROJECT_DIRECTORY } from '../../platform/fs/layout.js';
import { FORMAT_VERSION } from '../../workspace/config.js';
import type { Repo } from '../../workspace/repo.js';
import { AGENTS_BLOCK_EDIT, CLAUDE_OVERRIDE_FILES, createAgentsImportEdit, createRoutingEdits } from './agents-md.js';
import { createManagedBlockEdit } from './edits/block.js';
import type { ReversibleEdit } from './edits/edit.js';
import { createStarterFileEdit } from './edits/whole-file.js';
import { createFormatterEdits, FORMATTERS } from './formatters.js';
import { createIgnoreEdits, ROOT_IGNORE_EDIT } from './ignore-block.js';

const CONFIG_EDIT = createStarterFileEdit(CONFIG_FILE, `{\n  "formatVersion": ${FORMAT_VERSION}\n}\n`);
const ATTRIBUTES_EDIT = createManagedBlockEdit(`${METAPROJECT_DIRECTORY}/.gitattributes`, gitattributes);

export async function createSetupEdits(repo: Repo): Promise<ReversibleEdit[]> {
  return [
    CONFIG_EDIT,
    ...(await createIgnoreEdits(repo)),
    ATTRIBUTES_EDIT,
    ...createRoutingEdits(repo),
    ...createFormatterEdits(repo),
  ];
}

/** Returns every edit that `ctx init` could have applied. */
export async function listAllSetupEdits(repo: Repo): Promise<ReversibleEdit[]> {
  return [
    CONFIG_EDIT,
    ...(await createIgnoreEdits(repo)),
    ROOT_IGNORE_EDIT,
    ATTRIBUTES_EDIT,
    AGENTS_BLOCK_EDIT,
    ...CLAUDE_OVERRIDE_FILES.map(createAgentsImportEdit),
    ...FORMATTERS.map(({ edit }) => edit),
  ];
}
