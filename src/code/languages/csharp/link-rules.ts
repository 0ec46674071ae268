/** Resolver configuration for C#. */
import type { LinkRules } from '../language.js';
import { CLASS_LANGUAGE_FEATURES } from '../shared/class-features.js';
import { createModuleResolver } from './module-resolution.js';
import stubs from './stdlib-stubs.txt';

export default {
  stubs,
  features: {
    ...CLASS_LANGUAGE_FEATURES,
    outerNamespaces: true,
    extensionFunctions: true,
    prefersTypeParameters: true,
  },
  wellKnownNames: {
    bottomType: 'never_',
    iteration: ['GetEnumerator', 'current_'],
    awaitMethod: 'result_',
    rootType: 'Object',
    arrayType: 'Array_',
    conversionMember: 'operator implicit',
  },
  createModuleResolver,
} satisfies LinkRules;
