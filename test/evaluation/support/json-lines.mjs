// Reads and writes ground truth: JSON Lines with a header row, gzipped if the path ends in `.gz`.
import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';

export function parseJsonLines(text) {
  return text
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map((line) => JSON.parse(line));
}

export function readGroundTruth(path) {
  const bytes = readFileSync(path);
  const [header, ...rows] = parseJsonLines((path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString());
  if (typeof header?.commit !== 'string') throw new Error(`Cannot read ${path}: the first row has no "commit".`);
  return { header, rows };
}

export function writeGroundTruth(path, header, rows) {
  const text = [header, ...rows].map((row) => `${JSON.stringify(row)}\n`).join('');
  writeFileSync(path, path.endsWith('.gz') ? gzipSync(text) : text);
}
