/** Parses a package.json script into simple commands, and selects the options required to run a single test file. */
import { parse } from 'shell-quote';
import { createReference, hasReference } from './environment.js';

export interface ScriptStep {
  env: Record<string, string>;
  words: string[];
}

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const ENVIRONMENT_SETTER = /^(cross-env|env|export)$/;
const SCRIPT_CALL = /^(?:npm|pnpm|yarn|bun(?= run)|node(?= --run)) (?:(?:run|run-script|--run|-s|--silent) )*(\S+)/;
const MAX_SCRIPT_DEPTH = 4;

function splitCommands(script: string): string[][] {
  const commands: string[][] = [[]];
  // shell-quote throws on parameter expansions such as `${NAME:-default}`, so they are reduced to the name.
  const simplified = script.replace(/\$\{(\w+)[^}]*\}|\$\{/g, (_match, name) => (name ? `\${${name}}` : ''));
  for (const token of parse(simplified, createReference)) {
    if (typeof token === 'string') commands.at(-1)!.push(token);
    else if ('pattern' in token) commands.at(-1)!.push(token.pattern);
    else commands.push([]);
  }
  return commands;
}

/** Lists the steps of the script `name`, recursively expanding calls to other scripts. */
export function listScriptSteps(scripts: Record<string, unknown>, name: string, depth = 0): ScriptStep[] {
  const script = scripts[name];
  if (typeof script !== 'string' || depth > MAX_SCRIPT_DEPTH) return [];
  let exported: Record<string, string> = {};
  return splitCommands(script).flatMap((command) => {
    const env = { ...exported };
    const start = command.findIndex((word) => !ASSIGNMENT.test(word) && !ENVIRONMENT_SETTER.test(word));
    for (const word of start < 0 ? command : command.slice(0, start)) {
      const [, variable, value] = ASSIGNMENT.exec(word) ?? [];
      if (variable) env[variable] = value!;
    }
    if (command[0] === 'export') exported = env;
    if (start < 0) return [];
    const words = command.slice(start);
    const callee = SCRIPT_CALL.exec(words.join(' '))?.[1];
    if (!callee || callee === name || !Object.hasOwn(scripts, callee)) return [{ env, words }];
    const forwarded = words.slice(words.indexOf(callee, 1) + 1).filter((word) => word !== '--');
    return listScriptSteps(scripts, callee, depth + 1).map((step, index, steps) => ({
      env: { ...env, ...step.env },
      words: index === steps.length - 1 ? [...step.words, ...forwarded] : step.words,
    }));
  });
}

/**
 * Matches the options that select tests, prevent the runner from exiting, rewrite snapshots or only configure reports.
 */
const DISCARDED_OPTION = new RegExp(
  `^(${[
    '-[wutgfR]',
    '--(no-)?(watch.*|ui-.*|open|inspect.*|debug|headed|update.*|(experimental-test-|test-|collect-?)?coverage.*)',
    '--(test-)?(reporters?|reporter-.*)|--output-?file.*|--json|--run|--test|--recursive|--pass-?with-?no-?tests',
    '--(test-)?(shard|only)|--changed.*|--only-?changed|--last-?commit|--(find-?)?related.*|--dir|--spec',
    '--f?grep.*|--invert|--test-?(name|skip|path)-?patterns?|--select-?projects',
  ].join('|')})$`,
  'i',
);
/** Matches the options that take no value. The argument after any other option is parsed as its value. */
const BOOLEAN_OPTION = new RegExp(
  `^(${[
    '-[ibp]',
    '--(no|enable|expose|trace|allow|check|forbid|harmony|detect|preserve)-?.*|--experimental-(?!loader|specifier|default).*',
    '--(test|test-only|test-force-exit|run|watch(-?all)?|recursive|exit|bail|colors?|ci|silent|verbose|parallel|sort)',
    '--(run-?in-?band|force-?exit|full-trace|async-only|delay|globals|dom|json|headed|invert|pass-?with-?no-?tests)',
    '--(collect-?)?coverage|--log-?heap-?usage|--throw-deprecation|--pending-deprecation|--typecheck|--isolate',
  ].join('|')})$`,
  'i',
);

export interface ScriptArguments {
  /** Each option, followed by its value if that is a separate word. */
  options: string[][];
  positionals: string[];
}

export function parseArguments(words: string[]): ScriptArguments {
  const result: ScriptArguments = { options: [], positionals: [] };
  for (let index = 0; index < words.length; index++) {
    const word = words[index]!;
    if (!word.startsWith('-')) {
      result.positionals.push(word);
      continue;
    }
    const hasValue = !word.includes('=') && !BOOLEAN_OPTION.test(word) && /^[^-]/.test(words[index + 1] ?? '');
    const option = hasValue ? [word, words[++index]!] : [word];
    if (word !== '--' && !option.some(hasReference)) result.options.push(option);
  }
  return result;
}

/**
 * Returns the `options` to pass to the runner. `overrides` takes precedence over `DISCARDED_OPTION`, for option names
 * with runner-specific semantics.
 */
export function selectSetupOptions(options: string[][], overrides: { kept?: RegExp; discarded?: RegExp }): string[][] {
  return options.filter(([word]) => {
    const name = word!.split('=')[0]!;
    return overrides.kept?.test(name) || !(DISCARDED_OPTION.test(name) || overrides.discarded?.test(name));
  });
}
