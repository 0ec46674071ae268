/** Locates the assets that are packaged in `dist/`. */
import { fileURLToPath } from 'node:url';

export function getDistPath(name: string): string {
  return fileURLToPath(new URL(CTX_DIST_URL + name, import.meta.url));
}
