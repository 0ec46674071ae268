/** Hash-based routing, so that every view has a URL and browser history works. */
import { useLayoutEffect, useState } from 'preact/hooks';

export type RouteOptions = Record<string, string | undefined>;

export function buildHref(view: string, options: Record<string, string> = {}): string {
  const query = new URLSearchParams(options).toString();
  return `#${view}${query && `?${query}`}`;
}

export function useRoute(): { view: string; options: RouteOptions } {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => {
    const syncHash = () => setHash(location.hash);
    addEventListener('hashchange', syncHash);
    syncHash();
    return () => removeEventListener('hashchange', syncHash);
  }, []);
  const [view, query] = hash.slice(1).split('?');
  return { view: view || 'overview', options: Object.fromEntries(new URLSearchParams(query)) };
}
