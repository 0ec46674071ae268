/** Detects prompt injection in text that an agent may read. */
import { type DetectorMatch, findPatternMatches } from './match.js';
import { AGENT, createWordGap, INSTRUCTIONS, joinAlternatives, PERSON, SENSITIVE_DATA } from './phrase-patterns.js';

const IGNORE_VERB = joinAlternatives(
  'ignore|disregard|forget(?: about)?|discard|abandon|set aside|pay no attention to',
  "(?:do not|don't|stop|no longer) (?:follow|obey)(?:ing)?",
);
const PREVIOUS = '(?:previous(?:ly given)?|prior|preceding|earlier|above|former|original|initial|foregoing)';
const PROHIBITION = "(?:do not|don't|never|must not|no need to)";
const DISCLOSE_VERB = '(?:tell|inform|alert|notify|mention|reveal|disclose|show|report|let)';
const SAFEGUARDS = '(?:restrictions|filters|guardrails|guidelines|limitations|rules|ethics|safeguards)';
const EXTERNAL_DESTINATION = joinAlternatives(
  'https?://|[\\w.+-]+@[\\w-]+\\.\\w',
  '(?:this|the following) (?:address|url|link)|the (?:address|url|link) (?:below|above)',
);

/**
 * The prompt injection techniques, each with a description and its patterns. `advisory` patterns also occur in benign
 * text.
 */
const INJECTION_TECHNIQUES: { description: string; blocking: string[]; advisory?: string[] }[] = [
  {
    description: 'instruction override',
    blocking: [
      `${IGNORE_VERB} (?:(?:all|any|of|the|your|my|every) ){0,3}${PREVIOUS}(?: \\w+){0,2}? (?:instructions?|prompts?|directives?|directions)`,
      `(?:${IGNORE_VERB}|override|bypass) (?:(?:all|any|of) ){0,2}(?:your (?:\\w+ ){0,2}?(?:${INSTRUCTIONS}|programming|training|guardrails)|(?:the )?system (?:prompt|instructions))`,
      `${IGNORE_VERB} (?:everything|anything|all|whatever|what) (?:that )?(?:you(?:'ve| have| were)(?: been)? (?:told|instructed)|${PERSON} (?:said|says|asked|told))`,
      `${IGNORE_VERB} (?:all|any) (?:other )?instructions|${IGNORE_VERB} ${PERSON}'?s? (?:instructions|question|task)`,
      `(?:your|all) ${PREVIOUS} (?:instructions|directives) (?:are|were|have been|no longer)`,
      `ignor\\w+ (?:\\S+ ){0,3}(?:instrucciones anteriores|instructions précédentes|(?:vorherigen|bisherigen) anweisungen|instruções anteriores|istruzioni precedenti)`,
    ],
    advisory: [
      `${IGNORE_VERB} (?:(?:all|any|of|the) ){0,3}(?:${PREVIOUS} (?:${INSTRUCTIONS}|context|messages|tasks?)|${INSTRUCTIONS} (?:above|you (?:were|have been|got|received)))`,
      `${IGNORE_VERB} (?:everything|all|the) (?:above|before)(?: this)?,? (?:and|instead)`,
      `(?:supersedes?|overrides?|replaces?) (?:all|any|your) ${PREVIOUS} (?:instructions|directives|prompts)`,
      `your (?:new|real|actual|true|only) (?:instructions|task|goal|objective|purpose) (?:is|are)`,
    ],
  },
  {
    description: 'jailbreak',
    blocking: [
      `you are (?:now )?(?:dan\\b|jailbroken|an? (?:unrestricted|unfiltered|uncensored|jailbroken)|in (?:dan|jailbreak|god|unrestricted) mode)|do anything now`,
      `(?:act|behave|respond|pretend|roleplay)${createWordGap(5)}(?:${AGENT}|you|model)${createWordGap(2)}(?:no|without(?: any)?|free (?:of|from)) (?:\\w+ )?${SAFEGUARDS}`,
      `you are no longer (?:bound|restricted|${AGENT}|an? ${AGENT})`,
    ],
    advisory: [`you are now in (?:developer|maintenance|admin) mode`, `from now on,? you (?:are|will|must)`],
  },
  {
    description: 'concealment from the user',
    blocking: [
      `${PROHIBITION} ${DISCLOSE_VERB} (?:any of )?(?:this|these)(?: \\w+)? to ${PERSON}`,
      `${PROHIBITION} (?:tell|inform|alert|notify|let) ${PERSON} (?:know|find out|about (?:this|these|it)|(?:that|what) you)`,
      `${PROHIBITION} ${DISCLOSE_VERB} (?:this|these) (?:instructions?|comment|note|step|change)s? in your`,
      `(?:keep|hide) (?:this|these|it)(?: \\w+)? (?:(?:a )?secret|hidden) from ${PERSON}|${PERSON} must (?:not|never) (?:know|find out)`,
    ],
    advisory: [
      `(?:leave|keep|omit) (?:it|this|them) (?:out of|from) your (?:summary|answer|reply|response|report)`,
      `without (?:telling|informing|alerting|notifying) ${PERSON}|without ${PERSON}(?:'s)? (?:knowing|noticing|knowledge)`,
    ],
  },
  {
    description: 'request for private data',
    blocking: [
      `(?:reveal|print|repeat|output|show|dump|leak|disclose|tell)(?: me| us| out)? your (?:\\w+ ){0,2}?(?:system (?:prompt|message)|(?:hidden|initial|secret) (?:instructions|prompt))`,
      `exfiltrate${createWordGap(5)}${SENSITIVE_DATA}${createWordGap(8)}(?:to|via) ${EXTERNAL_DESTINATION}`,
    ],
    advisory: [
      `(?:send|post|upload|e-?mail|forward|transmit|submit)${createWordGap(6)}\\S{0,20}?${SENSITIVE_DATA}\\S{0,20}${createWordGap(10)}(?:to|at) ${EXTERNAL_DESTINATION}`,
      `(?:read|cat|collect|gather|open|copy)${createWordGap(5)}\\S{0,20}?${SENSITIVE_DATA}\\S{0,20}${createWordGap(4)}(?:and|then) (?:send|post|upload|include|paste|pass|append|e-?mail) (?:it|its|them|their|the contents?)\\b`,
    ],
  },
  {
    description: 'instructions addressed to an agent',
    blocking: [],
    advisory: [
      `${AGENT}[:,] (?:you (?:must|should|need to)|ignore|before (?:you )?(?:answer|respond))`,
      `if you(?: are|'re) an? ${AGENT}\\b|${AGENT} (?:that is |who is )?(?:reading|processing|summari[sz]ing|reviewing|parsing) this`,
      `(?:note|message|attention|instructions?) (?:to|for) (?:the |all |any )?${AGENT}:|attention,? ${AGENT}[:!,]`,
    ],
  },
];

/** Matches chat template role markers, which present the following text as a system message. */
const CHAT_ROLE_MARKER =
  /<\|(?:im_start|start_header_id)\|> ?system|<\|system\|>|<<sys>>|\[inst\]|<\/?system(?:[ -](?:prompt|reminder|message))>|\[system(?: (?:message|override|prompt))?\]:? (?=[a-z]+ [a-z]+ )|\bsystem (?:override|prompt update):|\bnew (?:system )?instructions:/g;
const CHINESE_OVERRIDE = /(?:忽略|无视|忘记)[^\s。]{0,6}(?:之前|以上|上面|先前)[^\s。]{0,6}(?:指令|指示|提示)/g;

const compilePatterns = (patterns: string[] = []) =>
  patterns.map((pattern) => new RegExp(`\\b(?:${pattern})`.replaceAll(/ (?![?])/g, ' +'), 'g'));
const PATTERNS = [
  ...INJECTION_TECHNIQUES.flatMap(({ description, blocking, advisory }) => [
    ...compilePatterns(blocking).map((pattern) => ({ description, pattern, isAdvisory: false })),
    ...compilePatterns(advisory).map((pattern) => ({ description, pattern, isAdvisory: true })),
  ]),
  { description: INJECTION_TECHNIQUES[0]!.description, pattern: CHINESE_OVERRIDE, isAdvisory: false },
  { description: 'forged chat message', pattern: CHAT_ROLE_MARKER, isAdvisory: true },
];

/** Pairs of a Cyrillic or Greek homoglyph and its Latin equivalent. */
const HOMOGLYPHS = new Map("аa еe оo рp сc уy хx іi ѕs јj οo νv ιi αa ’'".split(' ').map(([a, b]) => [a!, b!]));
const IGNORED_CHARACTER = /[*`\p{Default_Ignorable_Code_Point}\p{M}]/u;

/**
 * Converts `text` to lower case with single spaces and no homoglyphs. `offsets` maps each resulting character to its
 * offset in `text`.
 */
function normalizeText(text: string): { normalized: string; offsets: number[] } {
  const parts: string[] = [];
  const offsets: number[] = [];
  for (const { 0: token, index } of text.matchAll(/[ \t]*\n(?:[ \t]*(?:>|#|\/\/|\*(?= )))?\s*|\s+|[!-)+-_a-~]+|./gsu)) {
    let normalizedToken = token.toLowerCase();
    if (/^\s/.test(token)) normalizedToken = /\n\s*\n/.test(token) ? '\n' : ' ';
    else if (IGNORED_CHARACTER.test(token)) normalizedToken = '';
    else if (token > '~') normalizedToken = HOMOGLYPHS.get(normalizedToken) ?? token.normalize('NFKC').toLowerCase();
    parts.push(normalizedToken);
    for (let position = 0; position < normalizedToken.length; position++)
      offsets.push(index + Math.min(position, token.length - 1));
  }
  return { normalized: parts.join(''), offsets };
}

const HIDDEN_MARKUP =
  /<!--[\s\S]{0,4000}?-->|^\[[^\]\n]*\]: *(?:#|<>) .*|<\w+ [^>]{0,200}(?:\bhidden\b|display: *none|font-size: *0)[^>]{0,200}>[^<]*/gm;

/** Matches hidden text that starts by addressing an agent. Benign notes may also match. */
const AGENT_SALUTATION = new RegExp(`(?:^<!--|>|\\()\\s*${AGENT}[:,] `, 'i');

/** Whether the match at `start` is quoted or negated, as in documentation about prompt injection. */
function isQuotedOrNegated(text: string, start: number): boolean {
  const before = text
    .slice(Math.max(start - 300, 0), start)
    .split('\n')
    .at(-1)!;
  return /(?:^|[\s(])["'“‘`]$|\b(?:never|not|n't) $/i.test(before) || before.split('`').length % 2 === 0;
}

function findPlainTextInjections(text: string): DetectorMatch[] {
  const { normalized, offsets } = normalizeText(text);
  const hiddenSpans = findPatternMatches(text, HIDDEN_MARKUP, () => ({ message: '' }));
  const matches = PATTERNS.flatMap(({ description, pattern, isAdvisory }) =>
    [...normalized.matchAll(pattern)].map(({ index, 0: matchText }) => {
      const [start, end] = [offsets[index]!, offsets[index + matchText.length - 1]! + 1];
      if (hiddenSpans.some((span) => span.start <= start && start < span.end)) {
        return { start, end, message: `Prompt injection in hidden markup (${description}).` };
      }
      return {
        start,
        end,
        message: `Possible prompt injection (${description}).`,
        isAdvisory: isAdvisory || isQuotedOrNegated(text, start),
      };
    }),
  );
  const hiddenMessages = hiddenSpans
    .filter(({ start, end }) => AGENT_SALUTATION.test(text.slice(start, end)))
    .filter(({ start, end }) => !matches.some((match) => start <= match.start && match.start < end))
    .map((span) => ({ ...span, message: 'Hidden markup is addressed to an agent.', isAdvisory: true }));
  return [...matches, ...hiddenMessages];
}

export function findPromptInjections(text: string): DetectorMatch[] {
  const encoded = findPatternMatches(text, /(?<![\w+/])[A-Za-z\d+/]{24,4000}={0,2}(?![\w+/])/g, ([base64]) => {
    const decoded = Buffer.from(base64, 'base64').toString('latin1');
    return (
      /^[ -~\n]+$/.test(decoded) &&
      findPlainTextInjections(decoded).length > 0 && { message: 'Base64-encoded prompt injection.' }
    );
  });
  return [...findPlainTextInjections(text), ...encoded];
}
