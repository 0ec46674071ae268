/** Matches the arguments to a command. cac has no nested commands, so each command group has a separate parser. */
import type { CAC } from 'cac';
import { listSubcommands } from '../../commands/registry.js';
import { COMMON_OPTIONS, createParser, escapeArguments, runParser } from './parser.js';

export interface CommandMatch {
  /** The longest matching name: a command, a group such as `task`, or the empty string for `ctx` itself. */
  name: string;
  /** The arguments without the words of `name`. */
  argv: string[];
  /** The parser of the group `name`, which matched no subcommand. Undefined if `name` has no subcommands. */
  groupParser?: CAC;
}

/**
 * Matches `argv` to a command name without loading the command. Common options may precede the name, as in `ctx --root
 * app build`.
 */
export function matchCommand(argv: string[], name = ''): CommandMatch {
  const subcommands = listSubcommands(name);
  if (subcommands.length === 0) return { name, argv };
  const parser = createParser(`ctx ${name}`.trimEnd(), COMMON_OPTIONS);
  if (name === '') parser.option('-v, --version', 'Show the version.').command('help');
  // cac parses `argv` once per declared command, so only subcommands that occur in `argv` are declared.
  for (const subcommand of subcommands.filter((candidate) => argv.includes(candidate))) parser.command(subcommand);
  const escapedArgv = escapeArguments(parser, argv);
  runParser(parser, escapedArgv);
  const word = parser.matchedCommandName;
  if (word === undefined) return { name, argv, groupParser: parser };
  const remainingArgv = argv.toSpliced(escapedArgv.indexOf(word), 1);
  if (word === 'help') return matchCommand(['--help', ...remainingArgv]);
  return matchCommand(remainingArgv, `${name} ${word}`.trimStart());
}
