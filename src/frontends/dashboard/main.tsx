/** The application shell: navigation, search, the theme and the current view. */
import { type FunctionComponent, render } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { data } from './data.js';
import { buildHref, type RouteOptions, useRoute } from './route.js';
import { Canon } from './views/canon.js';
import { File } from './views/file.js';
import { Health } from './views/health.js';
import { Hotspots } from './views/hotspots.js';
import { DirectoryMap } from './views/map.js';
import { Memory } from './views/memory.js';
import { Overview } from './views/overview.js';
import { RecordPage } from './views/record.js';
import { Search } from './views/search.js';
import { Tasks } from './views/tasks.js';
import './styles/layout.css';
import './styles/components.css';
import './styles/charts.css';

const TABS = {
  overview: Overview,
  map: DirectoryMap,
  health: Health,
  hotspots: Hotspots,
  canon: Canon,
  memory: Memory,
  tasks: Tasks,
};
const VIEWS = new Map<string, FunctionComponent<RouteOptions>>(
  Object.entries({ ...TABS, search: Search, file: File, record: RecordPage }),
);

function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = isDark ? 'light' : 'dark';
}

function App() {
  const { view, options } = useRoute();
  const [main, input] = [useRef<HTMLElement>(null), useRef<HTMLInputElement>(null)];
  const isFocusPending = useRef(false);
  const View = VIEWS.get(view) ?? Overview;

  // Enter may be pressed before the results of the latest input are rendered.
  function focusResults(): void {
    isFocusPending.current = (options.q ?? '') !== input.current!.value;
    if (!isFocusPending.current) main.current!.querySelector('a')?.focus();
  }

  // `useEffect` runs after the first paint, and would miss a key pressed before it.
  useLayoutEffect(() => {
    addEventListener('keydown', (event) => {
      if (event.target === input.current || event.ctrlKey || event.metaKey || event.altKey) return;
      const tab = Object.keys(TABS)[Number(event.key) - 1];
      if (tab) location.hash = buildHref(tab);
      if (event.key !== '/') return;
      event.preventDefault();
      input.current!.select();
    });
  }, []);
  // Resets the scroll position and the keyboard focus when the route changes.
  useLayoutEffect(() => {
    scrollTo(0, 0);
    if (view === 'search' && document.activeElement === input.current) {
      if (isFocusPending.current) focusResults();
      return;
    }
    isFocusPending.current = false;
    input.current!.value = options.q ?? '';
    main.current!.focus({ preventScroll: true });
  }, [view, JSON.stringify(options)]);

  // A search adds one entry to the browser history, not one per keystroke.
  const navigateToSearch = (q: string) =>
    location[view === 'search' ? 'replace' : 'assign'](buildHref('search', { q }));
  return (
    <>
      <header class="bar">
        <strong>{data.name}</strong>
        <nav aria-label="Views">
          {Object.keys(TABS).map((tab) => (
            <a key={tab} href={buildHref(tab)} aria-current={tab === view ? 'page' : undefined}>
              {tab[0]!.toUpperCase() + tab.slice(1)}
            </a>
          ))}
        </nav>
        <input
          ref={input}
          type="search"
          aria-label="Search"
          placeholder="Search  /"
          onInput={(event) => navigateToSearch(event.currentTarget.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter') return;
            event.preventDefault();
            focusResults();
          }}
        />
        <button type="button" aria-label="Switch between light and dark" onClick={toggleTheme}>
          ◐
        </button>
      </header>
      <main ref={main} tabIndex={-1}>
        <View {...options} />
      </main>
    </>
  );
}

document.title = `${data.name} · ctx`;
render(<App />, document.body.appendChild(document.createElement('div')));
