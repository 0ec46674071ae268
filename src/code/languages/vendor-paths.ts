/** Detects third-party code from file paths alone. */
import { getBaseName, getDirectory } from '../../util/paths.js';

const VENDOR_NAME = '(?:_?vendor|third[-_]party)';
const INNERMOST_VENDOR_DIRECTORY = new RegExp(`^(?:.*/)?${VENDOR_NAME}(?=/)`);
const INSIDE_VENDOR_DIRECTORY = new RegExp(`(?:^|/)${VENDOR_NAME}/`);
const INSTALLED_FILE =
  /(^|\/)(node_modules|bower_components|site-packages|\.yarn|vendor\/bundle\/j?ruby)\/|[.-]min\.js$|(^|\/)vendor\/[\w-]+(\.[\w-]+)+\/.*\.go$/;
/**
 * Matches the marker files of Go, govendor, Composer, pip and its `vendoring` tool, by their path relative to the
 * vendor directory.
 */
const PACKAGE_MANAGER_MARKER =
  /^(modules\.txt|vendor\.(json|txt)|composer\/(installed\.json|autoload_real\.php)|[^/]+\.dist-info\/METADATA)$/;
const LICENSE_FILE = /^((UN)?LICEN[CS]E|COPYING)([-_.]|$)|^[Ll]icen[cs]e(\.md|\.txt)?$/;

/** Whether `path` matches the output of a package manager or a minifier. */
export function isInstalledFile(path: string): boolean {
  return INSTALLED_FILE.test(path);
}

/**
 * Returns the innermost ancestor directory of `path` with a name such as `vendor`. That directory may still contain
 * first-party code.
 */
export function findVendorDirectory(path: string): string | undefined {
  return INSIDE_VENDOR_DIRECTORY.test(path) ? INNERMOST_VENDOR_DIRECTORY.exec(path)![0] : undefined;
}

/** The directory that the file at `path` marks as third-party code, if it is a package manager's marker. */
export function findMarkedDirectory(path: string): string | undefined {
  const directory = findVendorDirectory(path);
  if (directory === undefined) return undefined;
  if (PACKAGE_MANAGER_MARKER.test(path.slice(directory.length + 1))) return directory;
  return getBaseName(path) === '.cargo-checksum.json' ? getDirectory(path) : undefined;
}

/** Whether `path` is a license file inside a directory with a name such as `vendor`. */
export function isVendorLicense(path: string): boolean {
  return INSIDE_VENDOR_DIRECTORY.test(path) && LICENSE_FILE.test(getBaseName(path));
}
