/** The C and C++ extractor: node handlers, signature elisions and complexity rules. */
import { defineExtractor } from '../../facts/extractor.js';
import { NONE } from '../../syntax/syntax-tree.js';
import { callHandlers } from './calls.js';
import { classHandlers } from './classes.js';
import { typeHandlers } from './declarators.js';
import { expressionHandlers } from './expressions.js';
import { CExtraction } from './extraction.js';
import { functionHandlers } from './functions.js';
import { namespaceHandlers } from './namespaces.js';
import { preprocessCSource } from './preprocessor/preprocess.js';
import { variableHandlers } from './variables.js';

export default defineExtractor({
  // A `.h` file may be C or C++, and the C++ grammar parses both.
  selectGrammar: (extension) => (extension === '.c' ? 'c' : 'cpp'),
  prepare: (text) => preprocessCSource(text).code,
  Extraction: CExtraction,
  handlers: {
    ...callHandlers,
    ...classHandlers,
    ...expressionHandlers,
    ...functionHandlers,
    ...namespaceHandlers,
    ...typeHandlers,
    ...variableHandlers,
  },
  elisions: { 'optional_parameter_declaration.default_value': '…', attribute_declaration: '' },
  metrics: {
    functions: ['function_definition', 'lambda_expression'],
    parameters: ['parameter_list'],
    conditions: ['if_statement'],
    chained: [],
    alternatives: ['else_clause'],
    loops: ['for_statement', 'for_range_loop', 'while_statement', 'do_statement'],
    switches: ['switch_statement'],
    cases: [],
    branches: ['conditional_expression', 'catch_clause'],
    logical: ['"&&"', '"||"'],
    paths: [],
    pathsIf: { case_statement: (tree, node) => tree.field(node, 'value') !== NONE },
    awaits: ['co_await_expression'],
  },
});
