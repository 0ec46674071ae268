/** Extracts facts from `#include`, `#define`, and the macro invocations that preprocessing replaced with spaces. */
import { summarizeComment } from '../../facts/doc-comments.js';
import { DefinitionFlag, type DefinitionKind } from '../../facts/facts.js';
import { normalizeSignature } from '../../facts/signature.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import type { StaticExtraction } from '../shared/static-extraction.js';
import { isCompiled } from './file-kinds.js';
import type { PreprocessedSource } from './preprocessor/preprocess.js';
import type { PreprocessorDirective } from './preprocessor/tokens.js';

const DEFINE_HEAD = /^(\s+)([\w$]+)(\([^)]*\))?/;
const NAME_REFERENCE = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])+'|(\.|->|#)?\s*\b([A-Za-z_]\w*(?:::\w+)*)(\s*(?:\(|##))?/g;
const KEYWORD =
  /^(if|else|do|while|for|switch|case|return|sizeof|struct|union|enum|const|static|void|int|char|unsigned|break|goto)$/;

export class DirectiveReader {
  #directiveIndex = 0;
  #useIndex = 0;

  constructor(
    private readonly extraction: StaticExtraction,
    private readonly source: PreprocessedSource,
  ) {}

  /**
   * Processes the directives and macro invocations before `offset`. Called during traversal, to keep definitions in
   * source order.
   */
  readUntil(offset: number): void {
    const { directives, macroUses } = this.source;
    for (; (macroUses[this.#useIndex]?.[0] ?? offset) < offset; this.#useIndex++) {
      const [start, end] = macroUses[this.#useIndex]!;
      this.#recordReferences(this.extraction.file.text.slice(start, end), start, []);
    }
    for (; (directives[this.#directiveIndex]?.start ?? offset) < offset; this.#directiveIndex++) {
      const directive = directives[this.#directiveIndex]!;
      const specifier = /^(include|import)/.test(directive.name) && /^\s*(["<][^">]+)/.exec(directive.rest)?.[1];
      if (specifier)
        this.extraction.imports.push({
          specifier,
          kind: 'static',
          line: this.extraction.tree.getLineNumber(directive.start),
        });
      else if (directive.name === 'define') this.#defineMacro(directive, directives[this.#directiveIndex - 1]);
    }
  }

  /** Macro text has no type information, so only free names are recorded, not member accesses. */
  #recordReferences(text: string, start: number, parameters: string[]): void {
    const { extraction } = this;
    for (const { 0: matchText, 1: prefix, 2: path, 3: suffix = '', index } of text.matchAll(NAME_REFERENCE)) {
      if (!path || prefix || suffix.endsWith('#') || KEYWORD.test(path) || parameters.includes(path)) continue;
      const [first, ...rest] = path.split('::') as [string, ...string[]];
      if (extraction.scopes.findLocal(first)) continue;
      const name = rest.at(-1) ?? first;
      const term = rest.reduce(
        (qualifier, segment) => extraction.terms.member(qualifier, segment),
        extraction.lookup(first),
      );
      const offset = start + index + matchText.length - suffix.length - name.length;
      extraction.addReferenceAtOffset(
        suffix ? 'call' : 'reference',
        suffix ? extraction.terms.call(term, createUnknownArguments(text, index + matchText.length)) : term,
        name,
        offset,
      );
    }
  }

  #addDefinition(
    kind: DefinitionKind,
    name: string,
    flags: number,
    value: Term,
    { start, end }: PreprocessorDirective,
    nameOffset: number,
  ): number {
    const { tree, definitions } = this.extraction;
    const [line, column] = [tree.getLineNumber(nameOffset), nameOffset - tree.source.lastIndexOf('\n', nameOffset)];
    const location = {
      line,
      column,
      startLine: tree.getLineNumber(start),
      endLine: tree.getLineNumber(end - 1),
      start,
      end,
    };
    const defaults = { signature: '', docSummary: '', bases: UNKNOWN, typeParameters: UNKNOWN };
    return definitions.push({ name, kind, flags, parent: -1, value, ...location, ...defaults }) - 1;
  }

  #defineMacro(directive: PreprocessorDirective, previous: PreprocessorDirective | undefined): void {
    const { extraction } = this;
    const [head, space, name, parameterList = ''] = DEFINE_HEAD.exec(directive.rest) ?? [];
    if (!head || !name) return;
    const body = directive.rest.slice(head.length);
    const isIncludeGuard =
      !parameterList && /^\s*1?\s*$/.test(body) && /^if/.test(previous?.name ?? '') && previous!.rest.includes(name);
    if (isIncludeGuard) return;
    const start = directive.end - directive.rest.length;
    const flags =
      DefinitionFlag.Macro |
      (isCompiled(extraction.file.extension) ? DefinitionFlag.Private : DefinitionFlag.Public) |
      (this.source.isInactive(start) ? DefinitionFlag.Inactive : 0) |
      // Reserved names and feature flags may be read by the compiler or by an external header.
      (name.startsWith('_') || (!parameterList && /^\s*1?\s*$/.test(body)) ? DefinitionFlag.ExternallyInvoked : 0);
    const value = parameterList
      ? extraction.terms.function({
          parameters: [UNKNOWN],
          requiredCount: 0,
          isVariadic: true,
          returns: this.#inferCastType(body),
        })
      : this.#inferObjectMacroValue(name, body);
    const index = this.#addDefinition(
      parameterList ? 'macro' : 'variable',
      name,
      flags,
      value,
      directive,
      start + space!.length,
    );
    Object.assign(extraction.definitions[index]!, {
      signature: normalizeSignature(`#define ${name}${parameterList}`),
      docSummary: summarizeComment(directive.comment),
    });
    extraction.visitInside(index, () =>
      this.#recordReferences(body, start + head.length, [name, ...(parameterList.match(/\w+/g) ?? [])]),
    );
    // Code inside a namespace that a macro opens is parsed as global, so that namespace is an alias of the global
    // namespace.
    for (const [, namespace] of body.includes('}') ? [] : body.matchAll(/\bnamespace\s+(\w+)\s*\{/g))
      this.#addDefinition(
        'variable',
        namespace!,
        DefinitionFlag.Hidden,
        extraction.terms.namespace(''),
        directive,
        start,
      );
  }

  #inferObjectMacroValue(name: string, body: string): Term {
    const alias = /^\s*([A-Za-z_]\w*)\s*$/.exec(body)?.[1];
    if (alias && alias !== name) return this.extraction.terms.global(alias, -1);
    return /^\s*"/.test(body) ? this.extraction.terms.stubInstance('chars$') : this.#inferCastType(body);
  }

  /** Returns the target type if `body` is a cast, as in `((struct item *) (p))`. */
  #inferCastType(body: string): Term {
    const type = /^\s*\(\(\s*(?:(?:const|struct|union)\s+)*(\w+)\s*\*\s*\)(?:\s*\(?\w+\)?)\s*\)\s*$/.exec(body)?.[1];
    return type ? this.extraction.terms.instance(this.extraction.terms.globalType(type, -1)) : UNKNOWN;
  }
}

/** Returns one `UNKNOWN` per argument of the call whose `(` ends at the offset `from`. */
function createUnknownArguments(text: string, from: number): Term[] {
  const args: Term[] = [];
  for (let index = from, depth = 0; depth >= 0 && index < Math.min(text.length, from + 1000); index++) {
    const character = text[index]!;
    if (character === '(') depth++;
    else if (character === ')') depth--;
    if (args.length === 0 ? depth >= 0 && character > ' ' : depth === 0 && character === ',') args.push(UNKNOWN);
  }
  return args;
}
