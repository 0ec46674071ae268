/** Classifies and decodes Markdown link destinations. */

/** Whether `url` has a scheme or a host. */
export function isExternalUrl(url: string): boolean {
  return /^([a-z][a-z\d+.-]*:|\/\/)/i.test(url);
}

/** Decodes the percent escapes in `url`. A `%` that does not start a valid escape is preserved. */
export function decodeUrl(url: string): string {
  return url
    .replace(/(%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll('%', ''), 'hex').toString())
    .normalize();
}
