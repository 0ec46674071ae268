/** Resolver configuration for Kotlin. */
import { createModuleResolver } from '../java/module-resolution.js';
import type { LinkRules } from '../language.js';
import { CLASS_LANGUAGE_FEATURES } from '../shared/class-features.js';
import stubs from './stdlib-stubs.txt';

export default {
  stubs,
  features: {
    ...CLASS_LANGUAGE_FEATURES,
    separateMethodNames: true,
    functionalInterfaces: true,
    extensionFunctions: true,
    singletons: true,
    readsGetters: true,
  },
  wellKnownNames: {
    bottomType: 'never_',
    callMember: 'invoke',
    iteration: ['iterator', 'next'],
    rootType: 'Any',
    arrayType: 'Array',
  },
  createModuleResolver,
} satisfies LinkRules;
