/** Resolver configuration for PHP. */
import type { LinkRules } from '../language.js';
import { createModuleResolver } from './module-resolution.js';
import stubs from './stdlib-stubs.txt';

export default {
  stubs,
  features: { inheritsConstructors: true },
  wellKnownNames: { callMember: '__invoke', iteration: ['item_'] },
  createModuleResolver,
} satisfies LinkRules;
