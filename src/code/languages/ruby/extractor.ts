/** The Ruby extractor: node handlers, signature elisions and complexity rules. */
import { defineExtractor } from '../../facts/extractor.js';
import { assignmentHandlers } from './assignments.js';
import { callHandlers } from './calls.js';
import { classHandlers } from './classes.js';
import { constantHandlers } from './constants.js';
import { expressionHandlers } from './expressions.js';
import { RubyExtraction } from './extraction.js';
import { methodHandlers } from './methods.js';

export default defineExtractor({
  selectGrammar: () => 'ruby',
  Extraction: RubyExtraction,
  handlers: {
    ...assignmentHandlers,
    ...callHandlers,
    ...classHandlers,
    ...constantHandlers,
    ...expressionHandlers,
    ...methodHandlers,
  },
  elisions: { 'optional_parameter.value': '…', 'keyword_parameter.value': '…' },
  metrics: {
    functions: ['method', 'singleton_method', 'lambda'],
    parameters: ['method_parameters', 'lambda_parameters'],
    conditions: ['if', 'unless', 'if_modifier', 'unless_modifier'],
    chained: ['elsif'],
    alternatives: ['else'],
    loops: ['while', 'until', 'for', 'while_modifier', 'until_modifier'],
    switches: ['case', 'case_match'],
    cases: ['when', 'in_clause'],
    branches: ['rescue', 'rescue_modifier', 'conditional'],
    logical: ['"&&"', '"||"', '"and"', '"or"'],
    paths: ['"||="', '"&&="', '"&."'],
    awaits: [],
  },
});
