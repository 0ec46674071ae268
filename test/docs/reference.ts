// Generates the two reference pages from the command registry and the config schema.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatParameterName } from '../../src/commands/execute.js';
import { COMMANDS_BY_CATEGORY, loadCommand } from '../../src/commands/registry.js';
import { formatUsage } from '../../src/frontends/cli/arguments.js';
import { COMMON_OPTIONS } from '../../src/frontends/cli/parser.js';
import { REPOSITORY_ROOT } from '../support/example.js';

const formatCode = (text) => `\`${text}\``;
const joinBlocks = (blocks) => `${blocks.flat(3).filter(Boolean).join('\n\n')}\n`;
/** Escapes `<` and `*` outside code spans, where they would start a tag or emphasis. */
const escapeMarkup = (text) => text.replace(/(`[^`]*`)|[<*]/g, (match, span) => span ?? `\\${match}`);

function formatTable(headers, rows) {
  const formatRow = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return rows.length > 0 && [headers, headers.map(() => '---'), ...rows].map(formatRow).join('\n');
}

function formatParameterTable(parameters) {
  const rows = Object.entries(parameters).map(([name, parameter]) => {
    const { type, positional, required, choices, description } = parameter;
    const value = positional ? '' : { boolean: '', number: ' N', string: ' TEXT', list: ' TEXT' }[type];
    const notes = [
      escapeMarkup(description),
      choices && `One of ${choices.map(formatCode).join(', ')}.`,
      !positional && required && 'Required.',
      !positional && type === 'list' && 'Repeatable.',
      parameter.default !== undefined && `Default: ${formatCode(parameter.default)}.`,
    ];
    return [formatCode(formatParameterName(name, parameter) + value), notes.filter(Boolean).join(' ')];
  });
  return formatTable(['Argument', 'Description'], rows);
}

async function formatCommandSection(name) {
  const { summary, parameters } = await loadCommand(name);
  return [
    `### ${formatCode(`ctx ${name} ${formatUsage(parameters)}`.trim())}`,
    escapeMarkup(summary),
    formatParameterTable(parameters),
  ];
}

export async function renderCliPage() {
  const categories = Object.entries(COMMANDS_BY_CATEGORY).map(([category, commands]) => ({
    category,
    names: Object.keys(commands),
  }));
  const formatLink = (category) => `[${category}](#${category.toLowerCase().replaceAll(' ', '-')})`;
  return joinBlocks([
    '# Command line',
    '<!-- `npm run docs` writes this page from the command registry. -->',
    formatTable(
      ['Category', 'Commands'],
      categories.map(({ category, names }) => [formatLink(category), names.map(formatCode).join(', ')]),
    ),
    '## Common options',
    'Results go to standard output, and warnings and progress to standard error. Text output is truncated to the token budget and reports what it omitted. JSON output is complete.',
    formatParameterTable({
      ...COMMON_OPTIONS,
      help: { type: 'boolean', description: "Show the command's help." },
    }),
    formatTable(
      ['Exit code', 'Meaning'],
      [
        ['0', 'Success, including an empty result.'],
        ['1', 'A negative result: stale, blocked, refused, not found or ambiguous.'],
        ['2', 'The command could not run: invalid usage, config or input, or an I/O error.'],
      ],
    ),
    formatTable(
      ['Target', 'Example'],
      [
        ['A file or directory', '`src/pay/retry.ts`'],
        ['The innermost definition at a line', '`src/pay/retry.ts:14`'],
        ['A bare or qualified name', '`retry`, `RetryPolicy.next`'],
        ['A symbol id, which is stable when lines move', '`src/pay/retry.ts#RetryPolicy.next`'],
      ],
    ),
    '`CTX_THREADS` sets the number of parser threads. The default depends on the CPU count and the amount of code to parse.',
    await Promise.all(
      categories.map(async ({ category, names }) => [
        `## ${category}`,
        ...(await Promise.all(names.map(formatCommandSection))),
      ]),
    ),
  ]);
}

function formatType({ type, enum: choices, items, additionalProperties }) {
  if (choices) return choices.map(formatCode).join(', ');
  if (type === 'array') return `list of ${formatType(items)}s`;
  return additionalProperties ? `map to ${formatType(additionalProperties)}` : [type].flat().join(' or ');
}

function listOptionRows({ properties = {}, required = [] }, prefix = '') {
  return Object.entries(properties).flatMap(([name, option]) => {
    const key = prefix + name;
    if (option.properties) return listOptionRows(option, `${key}.`);
    const defaultText =
      'default' in option ? formatCode(JSON.stringify(option.default)) : required.includes(name) ? 'required' : '';
    return [
      [formatCode(key), formatType(option), defaultText, escapeMarkup(option.description)],
      ...listOptionRows(option.items ?? {}, `${key}[].`),
    ];
  });
}

export function renderConfigPage() {
  const options = Object.entries(
    JSON.parse(readFileSync(join(REPOSITORY_ROOT, 'schemas/config.schema.json'), 'utf8')).properties,
  );
  const formatOptionTable = (rows) => formatTable(['Key', 'Type', 'Default', 'Description'], rows);
  const example = readFileSync(join(REPOSITORY_ROOT, '.metaproject-example/config.json'), 'utf8');
  return joinBlocks([
    '# Configuration',
    '<!-- `npm run docs` writes this page from schemas/config.schema.json. -->',
    '`.metaproject/config.json` needs only the settings that differ from the defaults. Comments and trailing commas are allowed. An unknown key or an invalid value is an error, reported with its line number.',
    `\`\`\`json\n${example}\`\`\``,
    'For completion in an editor, set `$schema` to `../node_modules/metaproject-ctx/schemas/config.schema.json`.',
    formatOptionTable(
      listOptionRows({ properties: Object.fromEntries(options.filter(([, { properties }]) => !properties)) }),
    ),
    options
      .filter(([, { properties }]) => properties)
      .map(([name, section]) => [
        `## ${name}`,
        escapeMarkup(section.description ?? ''),
        formatOptionTable(listOptionRows(section, `${name}.`)),
      ]),
  ]);
}
