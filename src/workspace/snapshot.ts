/** One consistent view of a repository's files: the work tree, git's index, or a commit. */
import { readFileSync, type Stats } from 'node:fs';
import { CONFIG_FILE, isArtifact } from '../platform/fs/layout.js';
import { tryLstat } from '../platform/fs/stat-hash.js';
import { readBlobs } from '../platform/git/objects.js';
import { getOrAdd } from '../util/collections.js';
import { type Diagnostic, Failure, getErrorCode } from '../util/errors.js';
import { getDirectory } from '../util/paths.js';
import { type Reporter, silentReporter } from '../util/reporter.js';
import { computeBlobId, computeDigest, decodeText } from '../util/text.js';
import type { FileListing } from './listing.js';
import type { ListingDependencies } from './listing-dependencies.js';
import { type FileState, type StatCache, toFileState } from './stat-cache.js';

/**
 * The size limit above which a file is neither read as text nor hashed. The content key of such a file is derived from
 * its stat hash.
 */
const MAX_TEXT_MB = 64;
/** The content key of an unreadable file that has no blob in git. Its content is treated as empty. */
const UNREADABLE_KEY = 'f'.repeat(40);

function describeReadError(path: string, error: unknown): Diagnostic {
  const code = getErrorCode(error);
  if (code === undefined) throw error;
  const cause = /^\w+: ([^,]+)/.exec((error as Error).message)?.[1] ?? (error as Error).message;
  return {
    file: path,
    message: `Cannot read this file: ${cause} (${code}).`,
    remedy: `Make it readable, or add it to "exclude" in ${CONFIG_FILE}.`,
  };
}

export class Snapshot {
  /** Every file except ctx's artifacts and cache, in code-unit order. */
  readonly paths: string[] = [];
  /**
   * The content key of every file accessed through `getContentKey`, `readBytes` or `readText`. The build state stores
   * these as its inputs.
   *
   * Invariant: code whose result is cached or written to an artifact must access each input file through one of those
   * methods, even when the result comes from a cache. Otherwise an edit to that file leaves stale artifacts undetected.
   * The first key recorded for a path is kept for the snapshot's lifetime. Existence checks are not recorded, because
   * the build state covers the path list separately.
   */
  readonly readDependencies = new Map<string, string>();
  readonly #fileStates = new Map<string, FileState | undefined>();
  readonly #blobs = new Map<string, Buffer>();
  /** Files that could not be read from disk. Their content is the staged blob, or empty if there is none. */
  #readErrors = new Map<string, Diagnostic>();
  #warnedPaths = new Set<string>();
  /** The last file that was read to compute a content key. Avoids a second read when its content is requested next. */
  #lastHashedFile: { path: string; bytes: Buffer } | undefined;

  constructor(
    readonly root: string,
    readonly listing: FileListing,
    readonly inGit: boolean,
    /** The stat cache of a work tree snapshot. If undefined, content is read from git's object database. */
    readonly statCache?: StatCache,
    readonly listingDependencies?: ListingDependencies,
    private readonly reporter: Reporter = silentReporter,
  ) {
    const realDirectories = new Map<string, boolean>().set('', true);
    for (const directory of listingDependencies?.directories ?? []) realDirectories.set(directory, true);
    // A tracked directory that was replaced by a symlink could point outside the repository.
    const isRealDirectory = (directory: string): boolean =>
      getOrAdd(
        realDirectories,
        directory,
        () => isRealDirectory(getDirectory(directory)) && !!tryLstat(`${root}/${directory}`)?.isDirectory(),
      );
    listing.files.forEach(({ diskPath, sparse }, path) => {
      if (isArtifact(path)) return;
      const directory = getDirectory(diskPath);
      let stats: Stats | undefined;
      try {
        if (statCache && (realDirectories.get(directory) ?? isRealDirectory(directory)))
          stats = tryLstat(`${root}/${diskPath}`);
        if (statCache && (stats ? !stats.isFile() : !sparse)) return;
      } catch (error) {
        this.#recordReadError(path, error);
      }
      this.#fileStates.set(path, stats && toFileState(stats));
      this.paths.push(path);
    });
    this.paths.sort();
  }

  /**
   * Returns a copy without the `omitted` files, which reads the `staged` files from git's index, even if they are
   * missing on disk. It records its own read dependencies.
   */
  createView(omitted: Set<string>, staged: Set<string>): Snapshot {
    const listing = { ...this.listing, files: new Map() };
    const view = new Snapshot(this.root, listing, this.inGit, this.statCache, undefined, this.reporter);
    // `listing.files` is assigned after construction, because the constructor would otherwise stat every file again.
    listing.files = this.listing.files;
    view.#readErrors = this.#readErrors;
    view.#warnedPaths = this.#warnedPaths;
    const missing = [...staged].filter((path) => !this.has(path));
    for (const path of missing.length > 0 ? [...this.paths, ...missing].sort() : this.paths) {
      if (omitted.has(path)) continue;
      view.#fileStates.set(path, staged.has(path) ? undefined : this.#fileStates.get(path));
      view.paths.push(path);
    }
    return view;
  }

  get isWorkTree(): boolean {
    return this.statCache !== undefined;
  }

  has(path: string): boolean {
    return this.#fileStates.has(path);
  }

  isUntracked(path: string): boolean {
    return this.inGit && this.listing.files.get(path)?.blob === undefined;
  }

  getSize(path: string): number {
    return this.#fileStates.get(path)?.size ?? this.readWithoutRecording(path).length;
  }

  /** Returns a key that changes whenever the file's bytes change, and records `path` as a read dependency. */
  getContentKey(path: string): string {
    const recordedKey = this.readDependencies.get(path);
    if (recordedKey) return recordedKey;
    const key = this.#computeKey(path);
    this.readDependencies.set(path, key);
    return key;
  }

  /** Whether `getContentKey` can return without reading the file. */
  hasCachedKey(path: string): boolean {
    const state = this.#fileStates.get(path);
    return !state || this.readDependencies.has(path) || !!this.statCache!.findKey(path, state);
  }

  readBytes(path: string): Buffer {
    const key = this.getContentKey(path);
    if (this.#lastHashedFile?.path === path) return this.#lastHashedFile.bytes;
    const bytes = this.readWithoutRecording(path);
    // If the file is unreadable and `key` came from the stat cache, the caller would cache results for the fallback
    // content under the wrong key.
    const problem = this.#readErrors.get(path);
    if (problem && key !== this.#getStagedKey(path)) throw new Failure(problem);
    return bytes;
  }

  /**
   * Returns the text with LF line endings. Above `MAX_TEXT_MB`, warns and returns an empty string. `path` must exist:
   * see `has`.
   */
  readText(path: string): string {
    if (this.getSize(path) <= MAX_TEXT_MB * 1e6) return decodeText(this.readBytes(path));
    this.getContentKey(path);
    this.#warnOnce(path, {
      file: path,
      message: `Skipped: file size exceeds the ${MAX_TEXT_MB} MB limit.`,
      remedy: `Add it to "exclude" in ${CONFIG_FILE}.`,
    });
    return '';
  }

  /** Throws if any of `paths` was treated as empty because it is unreadable on disk and has no blob in git. */
  requireReadable(paths: Iterable<string>): void {
    if (this.#readErrors.size === 0) return;
    const problems = [...paths].flatMap((path) => (this.#getBlobId(path) ? [] : (this.#readErrors.get(path) ?? [])));
    if (problems.length > 0) throw new Failure(problems);
  }

  /** Whether an attempt to read the file from disk has failed. */
  isUnreadable(path: string): boolean {
    return this.#readErrors.has(path);
  }

  isOnDisk(path: string): boolean {
    return this.#fileStates.get(path) !== undefined;
  }

  /** Reads the blobs of the `paths` that are not on disk with one git call. Call it before reading many files. */
  preload(paths: string[]): void {
    const missing = paths.filter((path) => !this.isOnDisk(path) && !this.#blobs.has(path) && this.#getBlobId(path));
    const blobs = readBlobs(
      this.root,
      missing.map((path) => this.#getBlobId(path)!),
    );
    for (const [index, path] of missing.entries()) this.#blobs.set(path, blobs[index]!);
  }

  /**
   * Like `readBytes`, but neither hashes the file nor records a read dependency. Use it only for results that are not
   * cached.
   */
  readWithoutRecording(path: string): Buffer {
    const bytes = this.isOnDisk(path) ? this.#readFromDisk(path) : undefined;
    if (bytes) return bytes;
    this.#warnIfUnreadable(path);
    this.preload([path]);
    return this.#blobs.get(path) ?? Buffer.alloc(0);
  }

  #readFromDisk(path: string): Buffer | undefined {
    try {
      return readFileSync(`${this.root}/${this.listing.files.get(path)!.diskPath}`);
    } catch (error) {
      this.#recordReadError(path, error);
      return undefined;
    }
  }

  #recordReadError(path: string, error: unknown): void {
    this.#readErrors.set(path, describeReadError(path, error));
    this.#fileStates.set(path, undefined);
  }

  #warnIfUnreadable(path: string): void {
    const problem = this.#readErrors.get(path);
    if (!problem) return;
    const outcome = this.#getBlobId(path) ? 'Its staged content is used instead.' : 'It is skipped.';
    this.#warnOnce(path, { ...problem, message: `${problem.message} ${outcome}` });
  }

  #warnOnce(path: string, problem: Diagnostic): void {
    if (!this.#warnedPaths.has(path)) this.reporter.warn(problem);
    this.#warnedPaths.add(path);
  }

  #getBlobId(path: string): string | undefined {
    return this.listing.files.get(path)?.blob;
  }

  #getStagedKey(path: string): string {
    return this.#getBlobId(path) ?? UNREADABLE_KEY;
  }

  #computeKey(path: string): string {
    const state = this.#fileStates.get(path);
    if (state && state.size > MAX_TEXT_MB * 1e6) return computeDigest(`${state.statHash}`);
    const key =
      state &&
      this.statCache!.getOrComputeKey(path, state, () => {
        const bytes = this.#readFromDisk(path);
        this.#lastHashedFile = bytes && { path, bytes };
        return bytes && computeBlobId(bytes);
      });
    if (key) return key;
    this.#warnIfUnreadable(path);
    return this.#getStagedKey(path);
  }
}
