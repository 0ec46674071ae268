/** The single-file component formats, which combine scripts and markup. */
import { readAstro } from './astro.js';
import { ComponentMarkup } from './markup.js';
import { readSvelte } from './svelte.js';
import { readVue } from './vue.js';

const READERS = new Map(Object.entries({ '.vue': readVue, '.svelte': readSvelte, '.astro': readAstro }));

/** Parses the component `text`. Returns undefined if `extension` is not a component file extension. */
export function parseMarkup(text: string, extension: string): ComponentMarkup | undefined {
  const readMarkup = READERS.get(extension);
  if (!readMarkup) return undefined;
  const markup = new ComponentMarkup(text);
  readMarkup(markup);
  return markup;
}

/** Returns the extension that matches the language of the file's script. */
export function getScriptExtension(extension: string, text: string): string {
  if (!READERS.has(extension)) return extension;
  return `.${/<script\b[\s\S]{0,300}?\blang=["']?([jt]sx?)/.exec(text)?.[1] ?? (extension === '.astro' ? 'ts' : 'js')}`;
}
