/**
 * The lexical rules of format 2 fingerprints, by file type. Records store those fingerprints, so any change to these
 * rules needs a new format. Text that is not certainly a comment counts as code.
 */
import { getBaseName, getExtension } from '../../util/paths.js';

export interface LexicalSyntax {
  /** The pattern of a comment. Like the other string patterns of `LexicalSyntax`, it is regular expression source. */
  comment?: string;
  /** The patterns of tokens in which whitespace and comment markers are significant. */
  literals: string[];
  /** The pattern of a word token. Defaults to an identifier or a number. */
  word?: string;
  /**
   * The significant layout. `indentation`: the nesting level of each logical line. `lines`: nesting levels and line
   * breaks.
   */
  layout?: 'indentation' | 'lines';
  /** Whether whitespace between the tokens `previous` and `next` on one line is significant. */
  isSpaceSignificant?(previous: string, next: string): boolean;
  /** Matches the string literals that are equivalent in single and double quotes. */
  interchangeableQuotes?: RegExp;
  /** Whether a line break can terminate a statement. */
  hasOptionalSemicolons?: boolean;
  /** Whether a trailing comma creates a tuple, so that `(a,)` differs from `(a)`. */
  hasTuples?: boolean;
  hasDocstrings?: boolean;
}

const { raw } = String;

/**
 * Returns the pattern of a token between `open` and `close`. An unterminated token extends to the end of the text,
 * which keeps lexing linear.
 */
const buildDelimitedPattern = (open: string, close: string) => raw`${open}[^]*?(?:${close}|(?![^]))`;
const createStringPattern = (quote: string) => raw`${quote}[^${quote}\\\n]*(?:\\[^][^${quote}\\\n]*)*${quote}`;
const matchMultilineString = (quote: string) => raw`${quote}[^${quote}\\]*(?:\\[^][^${quote}\\]*)*${quote}?`;

/**
 * Matches the positions at which a comment may start. A comment marker elsewhere may be part of a URL, a glob or a
 * regular expression.
 */
const COMMENT_START = raw`(?<![^\s;,(){}])`;
const BLOCK_COMMENT = raw`${COMMENT_START}/\*(?:(?!\s/\*)[^])*?\*/`;
/** Matches `//` and block comments, except compiler directives, which affect the fingerprint. */
const SLASH_COMMENT = raw`${COMMENT_START}//(?!go:|export | \+build|/ *<reference).*|${BLOCK_COMMENT}`;
const HASH_COMMENT = raw`(?<!\S)#(?![!{]| *(?:frozen_string_literal:|syntax=|escape=)).*`;
const MARKUP_COMMENT = '<!--(?:(?!<!--)[^])*?-->';

const STRINGS = [createStringPattern('"'), createStringPattern("'")];
const MULTILINE_STRINGS = [matchMultilineString('"'), matchMultilineString("'")];
const TRIPLE_QUOTED = ['"""', "'''"].map((quotes) => raw`${quotes}(?:\\[^]|[^\\])*?(?:${quotes}|(?![^]))`);
const RAW_TRIPLE_QUOTED = buildDelimitedPattern('"""', '"""');
const REGEX_LITERAL = raw`(?=/[^*/>])(?<=(?:[(,=:[!&|?;~]|=>|\breturn)\s{0,80})/(?:\\.|\[(?:\\.|[^\]\\\n]){0,200}\]|[^/\\[\n]){1,500}/`;
const HEREDOC = raw`<<[<~-]? ?["']?(?<delimiter>[A-Z_][A-Z_\d]*\b|(?<! )[A-Za-z_]\w*\b)[^]*?(?:\n[ \t]*\k<delimiter>\b|(?![^]))`;
const YAML_BLOCK_SCALAR = raw`(?=[|>][-+\d]* *(?: #.*)?\n)(?<=^(?<indent> *)(?:\S.* )?).*(?:\n+\k<indent> .*)*`;
const QUOTED_WITHOUT_ESCAPES = /^(["'])[^\\$#]*\1$/;

const JAVASCRIPT: LexicalSyntax = {
  comment: SLASH_COMMENT,
  literals: [...STRINGS, matchMultilineString('`'), REGEX_LITERAL],
  interchangeableQuotes: /^["']./,
  hasOptionalSemicolons: true,
};
const SHELL: LexicalSyntax = {
  comment: HASH_COMMENT,
  literals: [HEREDOC, raw`\\.`, matchMultilineString('"'), buildDelimitedPattern("'", "'")],
  // Whitespace separates arguments, so a word ends only at whitespace or at a literal.
  word: raw`(?:(?!<<)[^\s"'\\])+`,
  layout: 'lines',
  isSpaceSignificant: () => true,
};
/** The syntax in which every line is compared verbatim, except for trailing whitespace. */
const PLAIN_TEXT: LexicalSyntax = { literals: [], word: raw`^.*\S`, layout: 'lines' };
const BUILD_SCRIPT: LexicalSyntax = { ...PLAIN_TEXT, comment: raw`^${HASH_COMMENT}`, literals: [raw`^(?=.*<<)[^]*`] };
/** Trailing whitespace is part of a variable's value. */
const MAKEFILE: LexicalSyntax = { ...BUILD_SCRIPT, word: raw`^.*\S.*` };

const SYNTAXES: [extensions: string, syntax: LexicalSyntax][] = [
  ['js jsx mjs cjs ts tsx mts cts json jsonc json5', JAVASCRIPT],
  ['vue svelte astro', { ...JAVASCRIPT, comment: `${SLASH_COMMENT}|${MARKUP_COMMENT}` }],
  [
    'go',
    { comment: SLASH_COMMENT, literals: [...STRINGS, buildDelimitedPattern('`', '`')], hasOptionalSemicolons: true },
  ],
  ['kt kts swift', { comment: SLASH_COMMENT, literals: [RAW_TRIPLE_QUOTED, ...STRINGS], hasOptionalSemicolons: true }],
  ['java dart groovy gradle proto', { comment: SLASH_COMMENT, literals: [...TRIPLE_QUOTED, ...STRINGS] }],
  ['scala', { comment: SLASH_COMMENT, literals: [RAW_TRIPLE_QUOTED, ...STRINGS], layout: 'indentation' }],
  ['cs', { comment: SLASH_COMMENT, literals: [RAW_TRIPLE_QUOTED, raw`@\$?"[^"]*(?:""[^"]*)*"`, ...STRINGS] }],
  [
    'c h cc cpp cxx c++ hh hpp hxx h++ inl ipp tpp',
    { comment: SLASH_COMMENT, literals: [buildDelimitedPattern(raw`R"(?<tag>\w*)\(`, raw`\)\k<tag>"`), ...STRINGS] },
  ],
  [
    'rs',
    {
      comment: SLASH_COMMENT,
      // An unpaired single quote starts a lifetime.
      literals: [
        buildDelimitedPattern('b?r(?<hashes>#*)"', raw`"\k<hashes>`),
        matchMultilineString('"'),
        raw`'(?:\\.|[^'\\])'`,
      ],
      hasTuples: true,
    },
  ],
  [
    'php',
    {
      comment: raw`${SLASH_COMMENT}|(?!#\[)${HASH_COMMENT}`,
      literals: [HEREDOC, ...MULTILINE_STRINGS],
      interchangeableQuotes: QUOTED_WITHOUT_ESCAPES,
    },
  ],
  [
    'py pyi pyw bzl',
    {
      comment: '#(?!!).*',
      literals: [`[rR]?(?:${TRIPLE_QUOTED.join('|')})`, ...STRINGS],
      layout: 'indentation',
      interchangeableQuotes: /^["']./,
      hasOptionalSemicolons: true,
      hasTuples: true,
      hasDocstrings: true,
    },
  ],
  [
    'rb rake gemspec',
    {
      comment: HASH_COMMENT,
      literals: [HEREDOC, ...MULTILINE_STRINGS, REGEX_LITERAL],
      interchangeableQuotes: QUOTED_WITHOUT_ESCAPES,
      hasOptionalSemicolons: true,
    },
  ],
  ['sh bash zsh', SHELL],
  [
    'yml yaml',
    {
      comment: HASH_COMMENT,
      literals: [YAML_BLOCK_SCALAR, ...MULTILINE_STRINGS.map((pattern) => raw`(?<![^\s,[{])${pattern}`)],
      word: raw`[^\s,[\]{}]+`,
      layout: 'lines',
      // A plain scalar is often a shell command. Only the padding of a flow collection is formatting.
      isSpaceSignificant: (previous, next) => !/^[,[{]$/.test(previous) && !/^[,\]}:]$/.test(next),
      interchangeableQuotes: QUOTED_WITHOUT_ESCAPES,
    },
  ],
  ['toml', { comment: HASH_COMMENT, literals: [...TRIPLE_QUOTED, createStringPattern('"'), "'[^'\\n]*'"] }],
  ['sql', { comment: raw`(?<!\S)--.*|(?!/\*[!+])${BLOCK_COMMENT}`, literals: ["'[^']*'", '"[^"]*"'] }],
  // Whitespace in a selector is a combinator.
  ['css scss less', { comment: BLOCK_COMMENT, literals: STRINGS, word: raw`[^\s{};:,>()"']+` }],
  ['md markdown mdx rst', { literals: [], word: raw`\S+`, layout: 'indentation' }],
];

const SYNTAX_BY_EXTENSION = new Map<string, LexicalSyntax>(
  SYNTAXES.flatMap(([extensions, syntax]) => extensions.split(' ').map((name) => [`.${name}`, syntax] as const)),
);

export function findSyntax(path: string): LexicalSyntax {
  const name = getBaseName(path);
  const buildSyntax = /^(?:GNU)?Makefile\b|\.mk$/i.test(name)
    ? MAKEFILE
    : /^(?:Dockerfile|Containerfile)\b|\.dockerfile$/i.test(name) && BUILD_SCRIPT;
  return SYNTAX_BY_EXTENSION.get(getExtension(path).toLowerCase()) ?? (buildSyntax || PLAIN_TEXT);
}
