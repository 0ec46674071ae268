/** Reads LCOV, Cobertura, JaCoCo, Istanbul JSON and Go cover profiles. */
import {
  findElements,
  parseJson,
  parseXml,
  type ReportFormat,
  requireAttribute,
  requireRootElement,
  requireSchema,
  type XmlElement,
} from './format.js';
import validateIstanbul from './schemas/istanbul.schema.json?validator';

export interface MeasuredFile {
  path: string;
  /** The directories that `path` may be relative to. */
  bases?: string[];
  /** The test name, if the tool measured coverage per test. */
  test?: string;
  lines: [line: number, hits: number][];
}

function readLcov(text: string): MeasuredFile[] {
  if (!/end_of_record\s*$/.test(text)) throw new Error('the last record has no end_of_record.');
  const files: MeasuredFile[] = [];
  let test: string | undefined;
  for (const [, tag, value] of text.matchAll(/^[ \t]*(TN|SF|DA):(.*)/gm)) {
    if (tag === 'TN') test = value!.trim() || undefined;
    else if (tag === 'SF') files.push({ path: value!.trim(), test, lines: [] });
    else if (files.length === 0) throw new Error('a DA line precedes the first SF line.');
    else files.at(-1)!.lines.push(value!.split(',', 2).map(Number) as [number, number]);
  }
  return files;
}

function readCobertura(text: string): MeasuredFile[] {
  const root = requireRootElement(parseXml(text), 'coverage');
  const bases = findElements(root, 'sources', 'source').map((source) => source._ ?? '');
  return findElements(root, 'packages', 'package', 'classes', 'class').map((element) => ({
    path: requireAttribute(element, 'class', 'filename'),
    bases,
    lines: findElements(element, 'lines', 'line').map((line) => [
      Number(requireAttribute(line, 'line', 'number')),
      Number(requireAttribute(line, 'line', 'hits')),
    ]),
  }));
}

/**
 * The conventional source directories, which are needed because JaCoCo identifies a file only by its package and file
 * name.
 */
const JVM_SOURCE_DIRECTORIES = ['src/main/java', 'src/main/kotlin'];

/**
 * Reads a JaCoCo `group` element. An aggregate report has one group per module, usually named after the module's
 * directory.
 */
function readJacocoGroup(group: XmlElement, moduleName = '.'): MeasuredFile[] {
  const bases = JVM_SOURCE_DIRECTORIES.map((directory) => `${moduleName}/${directory}`);
  const files = findElements(group, 'package').flatMap((element) => {
    const packagePath = requireAttribute(element, 'package', 'name');
    return findElements(element, 'sourcefile').map(
      (source): MeasuredFile => ({
        path: `${packagePath && `${packagePath}/`}${requireAttribute(source, 'sourcefile', 'name')}`,
        bases,
        // `ci` counts the line's covered instructions.
        lines: findElements(source, 'line').map((line) => [
          Number(requireAttribute(line, 'line', 'nr')),
          Number(line.$?.ci ?? 0),
        ]),
      }),
    );
  });
  return [...files, ...findElements(group, 'group').flatMap((child) => readJacocoGroup(child, child.$?.name))];
}

function readJacoco(text: string): MeasuredFile[] {
  return readJacocoGroup(requireRootElement(parseXml(text), 'report'));
}

interface IstanbulFile {
  statementMap: Record<string, { start: { line: number } }>;
  s: Record<string, number>;
}

function readIstanbul(text: string): MeasuredFile[] {
  const report = parseJson<{ coverageMap?: object } | null>(text);
  // Jest's JSON output has the map under `coverageMap`, and some writers wrap each file in `data`.
  const entries = Object.entries(report?.coverageMap ?? report ?? {}).map(([path, file]) => [path, file?.data ?? file]);
  const files = requireSchema<Record<string, IstanbulFile>>(validateIstanbul, Object.fromEntries(entries));
  return Object.entries(files).map(([path, { statementMap, s: hits }]) => {
    return { path, lines: Object.entries(statementMap).map(([id, { start }]) => [start.line, hits[id]!]) };
  });
}

const MAX_GO_BLOCK_LINES = 100_000;

function readGoProfile(text: string): MeasuredFile[] {
  const blocks = text.split('\n').filter((line) => !/^\s*(mode:|$)/.test(line));
  return blocks.map((block) => {
    const [, path, ...numbers] = /^\s*(.+):(\d+)\.\d+,(\d+)\.\d+ (\d+) (\d+)\s*$/.exec(block) ?? [];
    const [first, last, statements, hits] = numbers.map(Number) as [number, number, number, number];
    if (!path || last - first > MAX_GO_BLOCK_LINES) throw new Error(`invalid coverage block "${block}".`);
    const length = statements > 0 ? last - first + 1 : 0;
    return { path, lines: Array.from({ length }, (_, index) => [first + index, hits]) };
  });
}

export const COVERAGE_FORMATS: Record<string, ReportFormat<MeasuredFile[]>> = {
  lcov: { marker: /^[ \t]*SF:/m, read: readLcov },
  cobertura: { marker: /<coverage\s[^>]*line-rate/, read: readCobertura },
  jacoco: { marker: /\/\/JACOCO\/\/DTD|<sourcefile\s/, read: readJacoco },
  istanbul: { marker: /"statementMap"\s*:/, read: readIstanbul },
  go: { marker: /^\s*mode: (set|count|atomic)\s/, read: readGoProfile },
};
