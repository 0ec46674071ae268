// Generators of worst-case repositories. Each defines its files for a given size, a target symbol, and a file to edit.
import { runGit } from './machine.mjs';

const createRange = (count) => Array.from({ length: count }, (_, index) => index);
const generateFiles = (count, createEntry) => Object.fromEntries(createRange(count).map(createEntry));
const repeatLines = (count, createLine) => createRange(count).map(createLine).join('');
const createUnit = (index) => `export function unit${index}(count: number) {\n  return count + 1;\n}\n`;
const createTest = (name, from) => `import { ${name} } from '${from}';\ntest('${name}', () => ${name}(1));\n`;

/** The calls form a tree, so that one function is reachable from every file. */
function generateFlatDirectory(size) {
  const createCaller = (index, callee) =>
    `import { unit${callee} } from './file${callee}';\n${createUnit(index).replace('count +', `unit${callee}(count) +`)}`;
  return {
    ...generateFiles(size, (index) => [
      `src/file${index}.ts`,
      index ? createCaller(index, Math.floor(index / 10)) : createUnit(0),
    ]),
    'src/last.test.ts': createTest(`unit${size - 1}`, `./file${size - 1}`),
  };
}

function createBarrelGenerator(reExport) {
  const createImporter = (index) =>
    `import { unit${index} } from '../index';\nexport const used${index} = unit${index}(1);\n`;
  return (size) => ({
    ...generateFiles(size, (index) => [`src/units${index % 50}/file${index}.ts`, createUnit(index)]),
    ...generateFiles(size, (index) => [`src/users${index % 50}/user${index}.ts`, createImporter(index)]),
    'src/index.ts': repeatLines(
      size,
      (index) => `export ${reExport(index)} from './units${index % 50}/file${index}';\n`,
    ),
    'src/index.test.ts': createTest('unit0', './index'),
  });
}

/**
 * Half of the classes implement one interface. Each file calls `run` on its own class, the interface and an untyped
 * value.
 */
function generateSameNameMethods(size) {
  const createJob = (index) => `import type { Runs } from '../runs';
export class Job${index} ${index % 2 ? '' : 'implements Runs '}{
  run(count: number) {
    return count + 1;
  }
}
export function start${index}(other: Runs, unknown: any) {
  return new Job${index}().run(1) + other.run(2) + unknown.run(3);
}
`;
  return {
    ...generateFiles(size, (index) => [`src/jobs${index % 50}/job${index}.ts`, createJob(index)]),
    'src/runs.ts': 'export interface Runs {\n  run(count: number): number;\n}\n',
    'src/job.test.ts': createTest('start0', './jobs0/job0'),
  };
}

/** Each commit edits two files, and every fifth commit is a fix. */
function importCommits(root, size, files) {
  const paths = Object.keys(files).filter((path) => !path.includes('.test.'));
  const formatDataCommand = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const formatCommit = (index) => {
    const edited = [index, index * 7 + 1].map((position) => paths[position % paths.length]);
    return [
      `commit refs/heads/main\ncommitter author${index % 40} <author${index % 40}@example.invalid> `,
      `${1_500_000_000 + index * 600} +0000\n${formatDataCommand(`${index % 5 ? 'Extend' : 'Fix'} unit${index % paths.length}`)}`,
      ...edited.map((path) => `M 100644 inline ${path}\n${formatDataCommand(`${files[path]}// ${index}\n`)}`),
    ].join('');
  };
  runGit(root, ['fast-import', '--quiet'], repeatLines(size, formatCommit));
}

const FIRST_UNIT = { symbol: 'unit0', file: 'src/units0/file0.ts', line: 1 };
const FIRST_FILE = { ...FIRST_UNIT, file: 'src/file0.ts' };

export const SHAPES = {
  directory: { size: 10_000, unit: 'files in one directory', files: generateFlatDirectory, ...FIRST_FILE },
  wildcards: { size: 5000, unit: '`export *` in one barrel', files: createBarrelGenerator(() => '*'), ...FIRST_UNIT },
  exports: {
    size: 5000,
    unit: 'names in one barrel',
    files: createBarrelGenerator((index) => `{ unit${index} }`),
    ...FIRST_UNIT,
  },
  methods: {
    size: 5000,
    unit: 'methods of one name',
    files: generateSameNameMethods,
    symbol: 'Runs.run',
    file: 'src/jobs0/job0.ts',
    line: 3,
  },
  commits: {
    size: 100_000,
    unit: 'commits',
    files: () => generateFlatDirectory(100),
    history: importCommits,
    ...FIRST_FILE,
  },
};
