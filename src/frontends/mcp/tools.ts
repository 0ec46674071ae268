/**
 * The MCP tools: a dedicated tool for each common command, and one dispatch tool each for the other read and write
 * commands.
 */
import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { type ParseError, parse } from 'jsonc-parser';
import type { Command, CommandParameter } from '../../commands/command.js';
import { DEFAULT_BUDGET } from '../../commands/shared/text-view.js';
import { Failure } from '../../util/errors.js';
import { suggestSimilarNames } from '../../util/suggestions.js';
import { type ExposedCommands, loadExposedCommands } from './exposed-commands.js';

export type ToolArguments = Record<string, unknown>;

export interface CommandTool {
  definition: Tool;
  /** Returns the command that a call selects, and its arguments. */
  select(toolArguments: ToolArguments): { name: string; command: Command; request: ToolArguments };
}

/** The commands that have a dedicated tool, each with a usage hint for the agent. */
const DEDICATED_TOOL_HINTS: Record<string, string> = {
  context: 'Call this first for any task, before grep.',
  search: 'Use it to check whether something is already decided, documented or implemented.',
  outline: 'Use it instead of reading whole files.',
  impact: 'Call this before editing.',
  tests: 'Call this after editing.',
};

const READ_ONLY_ANNOTATIONS = { readOnlyHint: true, openWorldHint: false };
/** `destructiveHint` is true, because some commands modify an existing record instead of adding a record. */
const WRITE_ANNOTATIONS = { readOnlyHint: false, destructiveHint: true, openWorldHint: false };

export const COMMON_ARGUMENTS = {
  budget: { type: 'number', description: 'Token limit for the result.', default: DEFAULT_BUDGET },
  json: { type: 'boolean', description: 'Return JSON, truncated to the budget.' },
  help: { type: 'boolean', description: "Describe the command's arguments instead of running it." },
} satisfies Record<string, CommandParameter>;

function buildParameterSchema({ type, description, choices, default: defaultValue }: CommandParameter): object {
  const value = {
    type: { string: 'string', list: 'string', number: 'integer', boolean: 'boolean' }[type],
    enum: choices,
  };
  return { ...(type === 'list' ? { type: 'array', items: value } : value), description, default: defaultValue };
}

export function buildInputSchema(parameters: Record<string, CommandParameter>): Tool['inputSchema'] {
  const entries = Object.entries(parameters);
  return {
    type: 'object',
    properties: Object.fromEntries(entries.map(([name, parameter]) => [name, buildParameterSchema(parameter)])),
    required: entries.filter(([, { required }]) => required).map(([name]) => name),
  };
}

function createDedicatedTool(name: string, command: Command): CommandTool {
  return {
    definition: {
      name,
      description: `${command.summary} ${DEDICATED_TOOL_HINTS[name]}`,
      inputSchema: buildInputSchema({ budget: COMMON_ARGUMENTS.budget, ...command.parameters }),
      annotations: READ_ONLY_ANNOTATIONS,
    },
    select: (request) => ({ name, command, request }),
  };
}

function formatSignature(name: string, { parameters }: Command): string {
  const mainParameters = Object.entries(parameters).filter(([, { positional, required }]) => positional || required);
  return `${name}(${mainParameters.map(([key, { required }]) => (required ? key : `${key}?`)).join(',')})`;
}

/** Models sometimes send a nested object as a JSON string. */
function parseArguments(value: unknown): ToolArguments {
  const errors: ParseError[] = [];
  const parsed = (typeof value === 'string' ? parse(value, errors, { allowEmptyContent: true }) : value) ?? {};
  if (errors.length === 0 && typeof parsed === 'object' && !Array.isArray(parsed)) return parsed;
  throw new Failure({ message: '"arguments" must be a JSON object.', remedy: 'For example: {"target": "src/a.ts"}.' });
}

function createDispatchTool(
  name: string,
  summary: string,
  commands: ExposedCommands,
  annotations: Tool['annotations'],
): CommandTool {
  const listedCommands = [...commands].filter(([command]) => !Object.hasOwn(DEDICATED_TOOL_HINTS, command));
  const properties = {
    command: { type: 'string' },
    arguments: {
      type: 'object',
      description: 'Named arguments. Every command accepts help:true, budget and json:true.',
    },
  };
  return {
    definition: {
      name,
      description: `${summary} Commands: ${listedCommands.map((entry) => formatSignature(...entry)).join('; ')}.`,
      inputSchema: { type: 'object', properties, required: ['command'] },
      annotations,
    },
    select({ command: commandName, arguments: request, ...topLevelArguments }) {
      const command = commands.get(commandName as string);
      if (command)
        return { name: commandName as string, command, request: { ...topLevelArguments, ...parseArguments(request) } };
      const [suggestion] = suggestSimilarNames(String(commandName), commands.keys());
      throw new Failure({
        message: `The ${name} tool has no command "${commandName}".`,
        remedy: suggestion
          ? `Did you mean "${suggestion}"?`
          : `Available commands: ${[...commands.keys()].join(', ')}.`,
      });
    },
  };
}

export async function createTools(allowWrite: boolean): Promise<CommandTool[]> {
  const readCommands = await loadExposedCommands('read', ['read']);
  const dedicatedNames = Object.keys(DEDICATED_TOOL_HINTS).filter((name) => readCommands.has(name));
  const tools = dedicatedNames.map((name) => createDedicatedTool(name, readCommands.get(name)!));
  const querySummary = 'Run any other read-only query on code, history, decisions (canon), lessons (memory) or tasks.';
  tools.push(createDispatchTool('query', querySummary, readCommands, READ_ONLY_ANNOTATIONS));
  if (allowWrite) {
    const writeCommands = await loadExposedCommands('write', ['read', 'write']);
    tools.push(createDispatchTool('record', 'Write a record in .metaproject/.', writeCommands, WRITE_ANNOTATIONS));
  }
  return tools;
}
