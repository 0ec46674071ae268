/** Repository-relative paths with forward slashes. The root directory is the empty string. */
import { posix } from 'node:path';

const NEEDS_NORMALISING = /(?:^|\/)\.{0,2}(?:\/|$)/;

export function getDirectory(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), 0));
}

export function getBaseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function getExtension(path: string): string {
  const dot = path.lastIndexOf('.');
  return dot > path.lastIndexOf('/') + 1 ? path.slice(dot) : '';
}

export function removeExtension(path: string): string {
  return path.slice(0, path.length - getExtension(path).length);
}

/** Returns the base name of `path` without its last extension. */
export function getFileStem(path: string): string {
  return removeExtension(getBaseName(path));
}

/** Joins and normalizes `parts`. The result starts with `..` if it is outside the repository. */
export function joinPath(...parts: string[]): string {
  const concatenated = parts.join('/');
  if (!NEEDS_NORMALISING.test(concatenated)) return concatenated;
  const joined = posix.join(...parts).replace(/\/$/, '');
  return joined === '.' ? '' : joined;
}

/** Returns the directory of `path` and each of its ancestors, ending with the root. */
export function listAncestorDirectories(path: string): string[] {
  const directories = [getDirectory(path)];
  while (directories.at(-1)) directories.push(getDirectory(directories.at(-1)!));
  return directories;
}

export function isInside(path: string, directory: string): boolean {
  return directory === '' || (path.startsWith(directory) && path[directory.length] === '/');
}
