/** Defines the `ctx wiki new` command. */
import { createWikiPage } from '../../knowledge/wiki/create.js';
import { defineCommand } from '../command.js';
import { BODY, type RecordLocation, readBody, requireTitle, TAG, TITLE } from '../shared/record-options.js';

export interface WikiNewResult extends RecordLocation {}

export default defineCommand({
  summary: 'Create a wiki page.',
  effect: 'write',
  parameters: {
    title: TITLE,
    under: { type: 'string', description: 'The wiki subdirectory, such as payments/refunds.' },
    about: { type: 'list', description: 'A path, glob or symbol that the page documents.' },
    body: BODY,
    tag: TAG,
  },
  async run({ title, under, about, body, tag }, session): Promise<WikiNewResult> {
    const page = {
      title: requireTitle(title),
      body: await readBody(body, session),
      tags: tag,
      about,
      directory: under,
    };
    return createWikiPage(await session.open(), page, session.cwd);
  },
  text: ({ id, path }) => [{ lines: [`Created ${path} (${id}).`] }],
});
