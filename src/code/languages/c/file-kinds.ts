/** Distinguishes translation units from headers. */

/** Whether `path`, which may be just an extension, is a translation unit and not a header. */
export function isCompiled(path: string): boolean {
  return /\.c[^./]*$/.test(path);
}
