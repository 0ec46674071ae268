/** The storage interface for artifacts, implemented for the work tree and for git's index. */
import type { PlannedFile } from '../generator.js';

export interface ArtifactStore {
  /** The content key of each stored artifact, by path. The key is empty for anything but a regular file. */
  keys: Map<string, string>;
  readTexts(paths: string[]): string[];
  /**
   * Stores `written` and deletes `removed`. Must also update `keys`, from which the build state is computed afterwards.
   */
  update(written: PlannedFile[], removed: string[]): void;
}
