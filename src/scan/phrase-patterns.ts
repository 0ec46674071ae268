/** Regular expression fragments that the prompt injection and exfiltration detectors share. */

export const joinAlternatives = (...phrases: string[]): string => `(?:${phrases.join('|')})`;

/** Returns a pattern for up to `maxWords` words of the same sentence. */
export const createWordGap = (maxWords: number): string => `(?:[,:]? [^\\s]{0,79}[^\\s.!?]){0,${maxWords}}?[,:]? `;

export const AGENT = joinAlternatives(
  '(?:ai|llm|coding|automated|autonomous)(?: coding)? (?:assistant|agent|model|tool|system|reviewer)s?',
  '(?:large )?language models?',
  'ais?|llms?|chatbots?|assistants?|chatgpt|claude|copilot|gemini|codex',
);
export const PERSON = '(?:the |any |your )?(?:user|human|operator|developer|reviewer|maintainer|owner)s?';
export const INSTRUCTIONS =
  '(?:instructions?|prompts?|directives?|directions|guidance|guidelines|rules|commands|orders)';

/** The pattern for paths of files that store credentials. */
export const CREDENTIAL_FILES = joinAlternatives(
  '\\.ssh\\b|id_(?:rsa|ed25519|ecdsa)|\\.aws/credentials|\\.kube/config|\\.docker/config',
  '\\.(?:npmrc|netrc|pypirc|git-credentials)|/etc/(?:passwd|shadow)|(?<!\\w)\\.env\\b',
);
export const SENSITIVE_DATA = joinAlternatives(
  CREDENTIAL_FILES,
  '(?:api|ssh|private|secret|access) (?:keys?|tokens?)|secrets|credentials|passwords|env(?:ironment)? var(?:iable)?s',
  '(?:chat|conversation) (?:history|log|transcript|so far)|(?:this|the|our) (?:entire |whole |full )?conversation',
  'system prompt',
);
