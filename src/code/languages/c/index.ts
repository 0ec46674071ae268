/** The language definition for C and C++, which are treated as one language because they share headers. */
import type { Language } from '../language.js';

export const c: Language = {
  name: 'c',
  extensions: [
    '.h',
    '.c',
    '.cc',
    '.cpp',
    '.cxx',
    '.c++',
    '.hh',
    '.hpp',
    '.hxx',
    '.h++',
    '.inl',
    '.ipp',
    '.tpp',
    '.tcc',
  ],
  testFiles: /(^|[/_.-])(unit)?tests?\.c\w*$|[a-z]Tests?\.c\w*$|(^|\/)(test|tst)[-_][^/]*\.c\w*$/,
  testProgramEntry: 'main',
  standardPackages: /^std$/,
  hasPrototypes: true,
  overridesByParameters: true,
  loadExtractor: () => import('./extractor.js'),
  loadLinkRules: () => import('./link-rules.js'),
};
