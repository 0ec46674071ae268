/** Resolver configuration for TypeScript and JavaScript. */
import type { LinkRules } from '../language.js';
import { createModuleResolver } from './module-resolution.js';
import stubs from './stdlib-stubs.txt';

export default {
  stubs,
  features: {
    inheritsConstructors: true,
    isExportedByWildcard: (name) => name !== 'default' && name !== 'export=',
  },
  wellKnownNames: {
    callMember: '()',
    iteration: ['item$'],
    awaitMethod: 'awaited$',
    rootType: 'Object',
    tupleType: 'Array',
  },
  createModuleResolver,
} satisfies LinkRules;
