/** The reasons that an unreferenced definition may still be in use, and the confidence level of each. */

export const CONFIDENCES = ['high', 'medium', 'low'] as const;
export type ConfidenceLevel = (typeof CONFIDENCES)[number];

/**
 * The confidence level and description of each reason, in order of increasing confidence. The first reason that applies
 * is reported.
 */
export const CONFIDENCE_REASONS = {
  tested: ['low', 'used only by tests'],
  computed: ['low', 'matches a name that is computed at run time'],
  'named in code': ['low', 'name occurs in other source code'],
  unimported: ['low', 'file is never imported, and may be loaded by path'],
  discovered: ['low', 'a framework may discover the class by directory or base class'],
  'named in text': ['medium', 'name occurs as text'],
  partial: ['medium', 'file has syntax errors'],
  'whole module': ['medium', 'module has a namespace import, which allows dynamic access'],
  effect: ['medium', 'initializer may have side effects'],
  reflection: ['medium', 'may be read by reflection or serialization'],
} as const satisfies Record<string, [ConfidenceLevel, string]>;
export type ConfidenceReason = keyof typeof CONFIDENCE_REASONS;
