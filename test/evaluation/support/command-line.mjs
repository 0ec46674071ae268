// Argument parsing and table output for the evaluation commands.
import { parseArgs } from 'node:util';
import { printTable } from '../../bench/support/machine.mjs';

/**
 * Parses `process.argv`. Each key of `counts` is an option that takes a positive integer, with its default value.
 * Positional arguments come in groups of `groupSize`. Prints `usage` and exits with 2 if the arguments are invalid.
 */
export function parseCommandLine(usage, { counts = {}, flags = [], groupSize = 1 } = {}) {
  try {
    const { values: options, positionals } = parseArgs({
      allowPositionals: true,
      options: Object.fromEntries([
        ...Object.keys(counts).map((name) => [name, { type: 'string' }]),
        ...flags.map((name) => [name, { type: 'boolean' }]),
      ]),
    });
    for (const [name, defaultValue] of Object.entries(counts)) {
      const text = options[name] ?? `${defaultValue}`;
      if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${name} must be a positive integer, but is "${text}".`);
      options[name] = Number(text);
    }
    if (positionals.length === 0 || positionals.length % groupSize !== 0) throw new Error('Missing argument.');
    const groups = Array.from({ length: positionals.length / groupSize }, (_, index) =>
      positionals.slice(index * groupSize, (index + 1) * groupSize),
    );
    return { options, positionals, groups };
  } catch (error) {
    console.error(`${error.message}\nUsage: npm run ${usage}`);
    process.exit(2);
  }
}

/** Prints `rows`, which must have identical keys, as a table. A `null` value is a metric that has no samples. */
export function printRows(rows) {
  printTable([Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map((value) => value ?? '-'))]);
}

export function printFigures(rows, { json }) {
  if (json) console.log(JSON.stringify(rows));
  else printRows(rows);
}
