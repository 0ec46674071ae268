/** Resolver configuration for C and C++. */
import type { LinkRules } from '../language.js';
import { createModuleResolver } from './module-resolution.js';
import stubs from './stdlib-stubs.txt';

export default {
  stubs,
  features: {
    implicitThis: true,
    overloads: true,
    hidesBaseOverloads: true,
    nominalArgumentTypes: true,
    outerNamespaces: true,
  },
  wellKnownNames: {
    conversionMember: 'converts$',
    callMember: 'operator()',
    iteration: ['begin', 'operator*'],
    rootType: 'any$',
  },
  createModuleResolver,
} satisfies LinkRules;
