/** Applies the config's `exclude` to paths that may no longer exist, such as those in history. */
import ignore from 'ignore';
import { memoize, memoizeWeak } from '../util/collections.js';
import type { Config } from './config.js';

export const getExcludeMatcher = memoizeWeak(({ config }: { config: Config }): ((path: string) => boolean) => {
  if (config.exclude.length === 0) return () => false;
  const matcher = ignore({ ignorecase: false, allowRelativePaths: true }).add(config.exclude);
  return memoize((path: string) => path !== '' && matcher.ignores(path));
});
