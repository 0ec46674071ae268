/** Parses failures from the output of vitest, jest, mocha and node:test. */
import { extractBlocks, type LoggedFailure, type LogReader, parseLocation, trimLines } from './failure.js';

const STACK_FRAME = /^\s*(?:❯|at) (?:.*?[ (])?(?:file:\/\/)?((?:[A-Z]:)?[^\s():]+):(\d+):\d+\)?(?: \{)?$/;
const DECORATION = /^\s*(>? *\d* ?\||(❯|at) |[-+] (Expected|Received|expected|actual)\b|[-+] actual - expected)/;

function parseFailure(name: string | undefined, body: string[], testFile?: string): LoggedFailure {
  const frames = body
    .map((line) => STACK_FRAME.exec(line))
    .filter((frame) => frame && !/node_modules|node:/.test(frame[0]));
  const testFrame = frames.find((frame) => testFile && frame![1]!.endsWith(testFile));
  const message = trimLines(body.filter((line) => !DECORATION.test(line))).map((line) =>
    line.replace(/ \/\/ (Object\.is|deep) equality$/, ''),
  );
  // In a long diff, the changed lines are more informative than the context lines.
  const diffLines = message.slice(1).filter((line) => /^[-+] /.test(line));
  const throwLocation =
    testFile && frames[0] && testFrame !== frames[0] ? [`at ${frames[0]![1]}:${frames[0]![2]}`] : [];
  return {
    name,
    ...(testFile ? { file: testFile, line: parseLocation(testFrame).line } : parseLocation(frames[0])),
    message: [...message.slice(0, 1), ...throwLocation, ...(diffLines.length > 0 ? diffLines : message.slice(1))],
  };
}

export const readVitest: LogReader = (lines) => {
  const startPattern = /^ FAIL {2,3}(?:\|.+?\| |\S+ {2})?(.+?)(?: > (.+)| \[ .+ \])$/;
  const blocks = extractBlocks(lines, startPattern, /^⎯|^ +Test Files /);
  // Tests that fail with the same error are listed together, above that error.
  for (let index = blocks.length - 2; index >= 0; index--)
    if (blocks[index]![1].length === 0) blocks[index]![1] = blocks[index + 1]![1];
  const failures = blocks.map(([[, file, name], body]) => parseFailure(name, body, file));
  const unhandled = extractBlocks(
    lines,
    /^⎯+ (Unhandled (?:Rejection|Error)|Uncaught Exception|Startup Error) ⎯/,
    /^⎯/,
  );
  if (failures.length > 0) extractBlocks(lines, /^ +(× |❯ .*\(\d+ test)/, /^(?! +→ )/);
  return [...failures, ...unhandled.map(([[, kind], body]) => parseFailure(kind, body))];
};

export const readJest: LogReader = (lines) => {
  if (!lines.some((line) => line.startsWith('Test Suites: '))) return [];
  let file: string | undefined;
  const blocks = extractBlocks(lines, /^ ?FAIL +(?:.+ )??(\S+\.\w+)(?: \(.+\))?$|^ {2}● (?!Console$)(.+)/, /^ ?\S/);
  return blocks.flatMap(([[, failedFile, name], body]) => {
    file = failedFile?.replace(/^\.\//, '') ?? file;
    return name ? [parseFailure(name, body, file)] : [];
  });
};

export const readMocha: LogReader = (lines) => {
  const start = lines.findIndex((line) => /^ {2}\d+ failing$/.test(line));
  if (start < 0) return [];
  const details = lines.splice(start + 1);
  // Continuation lines of a message are not indented, so a block extends to the next npm message or coverage table.
  const blocks = extractBlocks(details, /^ {2}\d+\) (.+)/, /^(npm |-{5}|={5})/);
  for (const line of details) lines.push(line);
  return blocks.map(([[, suite], body]) => {
    const title = trimLines([
      suite!,
      ...body.splice(0, suite!.endsWith(':') ? 0 : body.findIndex((line) => /:$/.test(line)) + 1),
    ]);
    return parseFailure(title.join(' > ').slice(0, -1), body);
  });
};

/** Parses TAP, which node:test prints when its output is piped. */
export const readTap: LogReader = (lines) =>
  extractBlocks(lines, /^\s*not ok \d+ (?:- )?(?!.*# (?:TODO|SKIP))(.*)/, /^\s*(ok \d|1\.\.\d|# )|^\S/)
    .filter(([, body]) => !body.some((line) => line.includes("failureType: 'subtestsFailed'")))
    .map(([[, name], body]) => {
      const yaml = body.join('\n');
      const error = /^( *)error: (?:\|-?)?(.*(?:\n(?:\1 .*|$))*)/m.exec(yaml)?.[2] ?? yaml;
      return {
        ...parseFailure(name, error.split('\n')),
        ...parseLocation(/location: '(?:file:\/\/)?(.+):(\d+):\d+'/.exec(yaml)),
      };
    });
