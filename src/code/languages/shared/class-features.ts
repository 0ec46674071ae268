/** The resolver features that Java, Kotlin and C# share. */
import type { LanguageFeatures } from '../language.js';

export const CLASS_LANGUAGE_FEATURES: LanguageFeatures = {
  implicitThis: true,
  overloads: true,
  checksArity: true,
  nominalArgumentTypes: true,
};
