/** Resolver configuration for Ruby. */
import type { LinkRules } from '../language.js';
import { createModuleResolver } from './module-resolution.js';
import { EXTENDED_MODULES_MEMBER, PREPENDED_MODULES_MEMBER } from './names.js';
import stubs from './stdlib-stubs.txt';

export default {
  stubs,
  features: {
    reopensTypes: true,
    inheritsConstructors: true,
  },
  wellKnownNames: {
    classMixins: EXTENDED_MODULES_MEMBER,
    prependedMixins: PREPENDED_MODULES_MEMBER,
    iteration: ['item_'],
    rootType: 'Object',
    tupleType: 'Array',
  },
  createModuleResolver,
} satisfies LinkRules;
