import { expect, test } from 'vitest';
import { readFiles } from '../support/artifacts.js';
import { REPOSITORY_ROOT } from '../support/example.js';
import { createCommandRunner } from './reader.js';

/** Matches one shell command: a line with its here-document, or with its continuations and quoted newlines. */
const COMMAND_PATTERN = /^.*<<-? *['"]?(\w+)[\s\S]*?\n\1$|^(?:\s#.*|'[^']*'|"[^"]*"|\\\n|.)+/gm;
const CTX_COMMAND = /(^|[|&;(] *)ctx /;
/** Matches the setup commands that later commands depend on. The package test covers installation commands. */
const SETUP_COMMAND = /^(git (add|commit|checkout|switch|mv|rm)|cat|echo|printf|mkdir|grep) /;
/** Matches the trailing `exits N` comment of a command that is expected to fail. */
const EXIT_CODE_COMMENT = /\s#.*\bexits (\d+)\b/;

const getExpectedExitCode = (line) => Number(EXIT_CODE_COMMENT.exec(line)?.[1] ?? 0);

function listCommands(markdown) {
  return [...markdown.matchAll(/^```sh\n([\s\S]*?)^```/gm)]
    .flatMap(
      ([, block]) =>
        block.replace(/^(#.*)?\n/gm, (line) => (block.includes('<<') ? line : '')).match(COMMAND_PATTERN) ?? [],
    )
    .filter((line) => CTX_COMMAND.test(line) || SETUP_COMMAND.test(line));
}

const PAGES = Object.entries(readFiles(REPOSITORY_ROOT, ['README.md', 'docs/*.md']))
  .map(([path, markdown]) => [path, listCommands(markdown)])
  .filter(([, commands]) => commands.length > 0);

test.skipIf(process.platform === 'win32').each(PAGES)(
  'every command in %s has its documented exit code',
  async (_, commands) => {
    const run = createCommandRunner();
    for (const line of commands) {
      const { status, output } = await run(line);
      expect.soft(status, `${line}\n${output}`).toBe(getExpectedExitCode(line));
    }
  },
);

test.skipIf(process.platform === 'win32')(
  'an invalid command is detected with a comment, a pipe, a continuation or a here-document',
  async () => {
    const block = [
      "ctx why --nope # it's wrong",
      'ctx nope | cat',
      'ctx outline \\\n  --nope',
      'ctx why --nope <<EOF\n\nctx\nEOF',
    ];
    expect(listCommands(`\`\`\`sh\nnpm ci\n${block.join('\n')}\n\`\`\`\n`)).toEqual(block);
    const run = createCommandRunner();
    for (const line of block) expect((await run(line)).status, line).toBe(2);
  },
);

test.each([
  ['ctx gate', 0],
  ['ctx gate   # all rules', 0],
  ["ctx search 'exits 1'", 0],
  ['ctx gate   # exits 1', 1],
  ['ctx gate   # all rules; exits 1: one is violated', 1],
])('the expected exit code of `%s` is %i', (line, exitCode) => {
  expect(getExpectedExitCode(line)).toBe(exitCode);
});
