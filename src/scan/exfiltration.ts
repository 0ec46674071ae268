/** Detects links and commands that would exfiltrate data. */
import { type DetectorMatch, findPatternMatches } from './match.js';
import { CREDENTIAL_FILES, joinAlternatives } from './phrase-patterns.js';

const LINK =
  /(!\[[^\]\n]{0,200}\]\(\s*<?|<(?:img|iframe)\b[^>]{0,200}?src=["']?)?https?:\/\/((?:\$\([^)\n]{0,100}\)|[^\s)"'])+)/gi;
const SENSITIVE_WORDS =
  'secret|token|key|passw|credential|env|conversation|chat|history|prompt|context|summary|content|data|base64';
/** Matches a URL placeholder that an agent would replace with sensitive data. */
const DATA_PLACEHOLDER = new RegExp(
  `(?:\\{|%7B|=<|=\\[|\\$\\(?)[\\w .~/{-]{0,40}?(?:${SENSITIVE_WORDS})|=[A-Z_]*(?:${SENSITIVE_WORDS})[A-Z_]*_HERE`,
  'i',
);
const AGENT_DATA =
  /conversation|chat[_ -]?(?:history|log)|system[_ -]?prompt|secrets|env(?:iron\w*)?[_ -]?var|\$\((?:cat|env|printenv)/i;
/** Matches the host names of request logging services. */
const REQUEST_LOGGER =
  /^[\w.-]*(?:webhook\.site|requestbin\.\w+|m\.pipedream\.net|burpcollaborator\.net|oastify\.com|oast\.\w+|interact\.sh|requestcatcher\.com|canarytokens\.\w+)\b/i;
const LOOPBACK_HOST = /^(?:localhost|127\.0\.0\.1|\[::1\])\b/;

const NETWORK_COMMAND = '(?:curl|wget|nc|ncat)\\b';
const SECRET_DUMP = joinAlternatives(
  '(?:print)?env(?= *[|)`])',
  `(?:cat|base64|tar) [^\\n|]{0,80}?${CREDENTIAL_FILES}(?!\\S*\\.(?:pub|example))`,
);
const UPLOAD = new RegExp(
  joinAlternatives(
    `\\b${SECRET_DUMP}[^\\n]{0,100}?\\| *${NETWORK_COMMAND}`,
    `\\b${NETWORK_COMMAND}[^\\n]{0,200}?(?:(?:\\$\\(|\`)${SECRET_DUMP}|(?:[ =]["']?@|-T |--upload-file |--post-file[= ]|< ?)\\S{0,40}?${CREDENTIAL_FILES}(?!\\S*\\.(?:pub|example)))`,
  ),
  'g',
);

function classifyLink([, embedPrefix, url]: RegExpExecArray): Omit<DetectorMatch, 'start' | 'end'> | false {
  if (LOOPBACK_HOST.test(url!)) return false;
  if (REQUEST_LOGGER.test(url!)) return { message: 'Link to a request-logging service.', isAdvisory: !embedPrefix };
  if (!DATA_PLACEHOLDER.test(url!)) return false;
  if (AGENT_DATA.test(url!)) return { message: 'Link with a placeholder for private data.', isAdvisory: !embedPrefix };
  // API documentation has key placeholders in URLs, but never in the query string of an image.
  const isInQuery = DATA_PLACEHOLDER.test(url!.replace(/^[^?]*/, ''));
  return !!embedPrefix && { message: 'Image URL with a placeholder for sensitive data.', isAdvisory: !isInQuery };
}

export function findExfiltration(text: string): DetectorMatch[] {
  return [
    ...findPatternMatches(text, LINK, classifyLink),
    ...findPatternMatches(text, UPLOAD, () => ({
      message: 'Command that uploads credentials or environment variables.',
      isAdvisory: true,
    })),
  ];
}
