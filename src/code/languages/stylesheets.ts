/** Finds the imports of CSS, Sass and Less files, and of the `<style>` elements of components. */
import { getBaseName } from '../../util/paths.js';

const STYLESHEET_FILE = /\.(?:css|pcss|scss|sass|less)$/;
const COMPONENT_FILE = /\.(?:vue|svelte|astro)$/;
const STYLE_ELEMENT = /<!--[\s\S]*?-->|<script\b[\s\S]*?<\/script>|(<style\b[^>]*>)(?:(?<=\/>)|([\s\S]*?)<\/style>)/g;
const TARGET = String.raw`"[^"\n]*"|'[^'\n]*'|url\([^)\n]*\)`;
/** Comments, strings and URLs are matched so that their content is skipped. Less puts options in parentheses. */
const IMPORT_RULE = new RegExp(
  String.raw`/\*[\s\S]*?\*/|//.*|${TARGET}|@(?:import|use|forward)\s*(?:\([\w\s,]*\)\s*)?((?:${TARGET})(?:\s*,\s*(?:${TARGET}))*)`,
  'g',
);
const IMPORT_TARGET = new RegExp(TARGET, 'g');

export interface StylesheetImport {
  specifier: string;
  line: number;
}

export function isStylesheet(path: string): boolean {
  return STYLESHEET_FILE.test(path);
}

export function mayContainStyles(path: string): boolean {
  return isStylesheet(path) || COMPONENT_FILE.test(path);
}

function findImportRules(styles: string, start: number): [specifier: string, offset: number][] {
  return [...styles.matchAll(IMPORT_RULE)].flatMap(({ 0: rule, 1: targets = '', index }) =>
    [...targets.matchAll(IMPORT_TARGET)].map((target): [string, number] => [
      target[0].replace(/^(?:url\(\s*)?["']?|["']?\s*\)?$/g, ''),
      start + index + rule.length - targets.length + target.index,
    ]),
  );
}

function findComponentImports(text: string): [specifier: string, offset: number][] {
  return [...text.matchAll(STYLE_ELEMENT)].flatMap(({ 1: tag = '', 2: styles = '', index }) => {
    const source = /\ssrc=["']([^"']+)/.exec(tag)?.[1];
    return source ? [[source, index]] : findImportRules(styles, index + tag.length);
  });
}

/** Omits URLs and Sass's built-in modules, such as `sass:math`. */
export function findStylesheetImports(path: string, text: string): StylesheetImport[] {
  return (isStylesheet(path) ? findImportRules(text, 0) : findComponentImports(text))
    .filter(([specifier]) => !/^(?:[a-z]+:|\/\/|$)/i.test(specifier))
    .map(([specifier, offset]) => ({
      // webpack marks a module request with `~`, while `~/` is an alias.
      specifier: specifier.replace(/^~(?!\/)|\?.*/g, ''),
      line: text.slice(0, offset).split('\n').length,
    }));
}

/** The spellings that `specifier` may abbreviate: with an extension, as a Sass partial, or as a directory index. */
export function listStylesheetCandidates(specifier: string): string[] {
  const name = getBaseName(specifier);
  const stems = [specifier, `${specifier.slice(0, specifier.length - name.length)}_${name}`];
  if (isStylesheet(specifier)) return stems;
  return [...stems, `${specifier}/index`, `${specifier}/_index`].flatMap((stem) =>
    ['scss', 'sass', 'less', 'css'].map((extension) => `${stem}.${extension}`),
  );
}
