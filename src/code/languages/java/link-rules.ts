/** Resolver configuration for Java. */
import type { LinkRules } from '../language.js';
import { CLASS_LANGUAGE_FEATURES } from '../shared/class-features.js';
import { createModuleResolver } from './module-resolution.js';
import stubs from './stdlib-stubs.txt';

export default {
  stubs,
  features: {
    ...CLASS_LANGUAGE_FEATURES,
    separateMethodNames: true,
    functionalInterfaces: true,
  },
  wellKnownNames: {
    bottomType: 'never_',
    iteration: ['iterator', 'next'],
    rootType: 'Object',
    conventionsType: 'Conventions_',
    arrayType: 'Array_',
    boxedTypes: new Map(
      Object.entries({
        boolean_: 'Boolean',
        byte_: 'Byte',
        short_: 'Short',
        char_: 'Character',
        int_: 'Integer',
        long_: 'Long',
        float_: 'Float',
        double_: 'Double',
      }),
    ),
  },
  createModuleResolver,
} satisfies LinkRules;
