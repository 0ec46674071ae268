/** Resolver configuration for Go. */
import type { LinkRules } from '../language.js';
import { createModuleResolver } from './module-resolution.js';
import stubs from './stdlib-stubs.txt';

export default {
  stubs,
  features: { checksArity: true, typeCallIsConversion: true },
  wellKnownNames: {},
  createModuleResolver,
} satisfies LinkRules;
