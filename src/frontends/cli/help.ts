/** Prints the version, a command list or a spelling suggestion if the arguments match no command. */
import type { CAC } from 'cac';
import { COMMAND_NAMES, COMMANDS_BY_CATEGORY, listSubcommands, loadCommand } from '../../commands/registry.js';
import { Failure } from '../../util/errors.js';
import { suggestSimilarNames } from '../../util/suggestions.js';
import { checkUsage, unescapeValues } from './parser.js';

/** Maps names that users expect to be commands to the equivalent command. */
const COMMAND_SUGGESTIONS: Record<string, string> = {
  check: 'build --check',
  watch: 'build --watch',
  status: 'doctor',
  sync: 'build',
};

/** Splits cac's list of all commands, which has one line for each of `COMMAND_NAMES`, into a section per category. */
function groupCommandsByCategory(commandList: string): { title: string; body: string }[] {
  const lines = commandList.split('\n');
  return Object.entries(COMMANDS_BY_CATEGORY).map(([title, commands]) => ({
    title,
    body: Object.keys(commands)
      .map((name) => lines[COMMAND_NAMES.indexOf(name)])
      .join('\n'),
  }));
}

async function printCommandList(parser: CAC, group: string): Promise<void> {
  const prefix = group && `${group} `;
  // Replaces the commands that `matchCommand` declared, which have no summaries.
  parser.commands = [];
  for (const name of COMMAND_NAMES.filter((candidate) => candidate.startsWith(prefix)))
    parser.command(name.slice(prefix.length), (await loadCommand(name)).summary);
  parser.globalCommand.helpCallback = (sections) => [
    ...(group ? [] : [{ body: `ctx ${CTX_VERSION}: a build tool for context.` }]),
    ...sections.flatMap((section) => {
      if (section.title === 'Commands') return group ? [section] : groupCommandsByCategory(section.body);
      return section.title === 'Usage' || section.title === 'Options' ? [section] : [];
    }),
    { body: `Run \`${parser.name} <command> --help\` for a command's arguments.` },
  ];
  parser.outputHelp();
}

function createUnknownCommandError(parser: CAC, group: string, word: string): Failure {
  const suggestion =
    group === '' && Object.hasOwn(COMMAND_SUGGESTIONS, word)
      ? COMMAND_SUGGESTIONS[word]
      : suggestSimilarNames(word, listSubcommands(group))[0];
  return new Failure({
    message: `Unknown command "${group && `${group} `}${word}".`,
    remedy: suggestion ? `Did you mean \`${parser.name} ${suggestion}\`?` : `See \`${parser.name} --help\`.`,
  });
}

/** `parser` has parsed the arguments of `group`, and matched none of its subcommands. */
export async function handleMissingCommand(parser: CAC, group: string): Promise<void> {
  if (group === '' && parser.options.version) return void process.stdout.write(`${CTX_VERSION}\n`);
  const [word = 'help'] = parser.args;
  if (word !== 'help') throw createUnknownCommandError(parser, group, unescapeValues(word));
  checkUsage(parser, () => {
    parser.globalCommand.checkUnknownOptions();
    parser.globalCommand.checkOptionValue();
  });
  await printCommandList(parser, group);
}
