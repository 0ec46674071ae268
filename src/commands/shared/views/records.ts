/** Formatters shared by `canon show`, `memory show` and `wiki show`. */
import type { CitedCode } from '../../../knowledge/citations/cited-code.js';
import type { OutputSection } from '../../command.js';

const MAX_LISTED_FILES = 5;

export function formatBodySection(body: string): OutputSection {
  return { lines: body ? body.split('\n') : [] };
}

function formatCitation({ citation, target, isDeclared, isBroken, movedTo, files }: CitedCode): string {
  const name = `${citation}${isDeclared ? '' : ' (cited in the body)'}`;
  if (isBroken) return `${name}: not found${movedTo.length > 0 ? `, possibly moved to ${movedTo.join(' or ')}` : ''}`;
  if (files.length === 0 || target.startsWith(files[0]!)) return target === citation ? name : `${name}: ${target}`;
  const omittedSuffix = files.length > MAX_LISTED_FILES ? ` and ${files.length - MAX_LISTED_FILES} more` : '';
  return `${name}: ${files.slice(0, MAX_LISTED_FILES).join(', ')}${omittedSuffix}`;
}

export function formatCitedCode(code: CitedCode[]): OutputSection[] {
  const sources = new Map(
    code.flatMap(({ sources }) => sources).map(({ file, line, text }) => [`${file}:${line}`, text]),
  );
  return [
    { title: 'Cited code', lines: code.map(formatCitation) },
    ...[...sources].map(([title, text]) => ({ title, lines: text.split('\n') })),
  ];
}
