/** Resolver configuration for Python. */
import type { LinkRules } from '../language.js';
import { createModuleResolver } from './module-resolution.js';
import stubs from './stdlib-stubs.txt';

export default {
  stubs,
  features: {
    inheritsConstructors: true,
    isExportedByWildcard: (name) => !name.startsWith('_'),
  },
  wellKnownNames: {
    callMember: '__call__',
    iteration: ['__iter__', '__next__'],
    awaitMethod: 'awaited__',
    rootType: 'object',
    tupleType: 'tuple',
  },
  createModuleResolver,
} satisfies LinkRules;
