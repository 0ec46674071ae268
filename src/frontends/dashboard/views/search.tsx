/** The search view: finds the records, files and definitions that contain every query word. */

import { Badge, Empty, getFileHref, getPlainText, getRecordHref, Heading, Rows } from '../components.js';
import { data, formatCount } from '../data.js';
import { getBaseName } from '../directory-tree.js';
import type { RouteOptions } from '../route.js';

interface SearchEntry {
  title: string;
  kind: string;
  note: string;
  to: string;
  /** `name` is the unqualified name and `text` the searchable text, both normalized. */
  name: string;
  text: string;
}

const MAX_RESULTS = 50;

const normalizeText = (text: string) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

let searchEntries: SearchEntry[] | undefined;

function buildSearchEntries(): SearchEntry[] {
  const createEntry = (
    title: string,
    kind: string,
    note: string,
    to: string,
    extraText = '',
    simpleName = title,
  ): SearchEntry => {
    return { title, kind, note, to, name: normalizeText(simpleName), text: normalizeText(`${title} ${extraText}`) };
  };
  return [
    ...data.records.map((record) => {
      const { title, id, type, status, tags, body } = record;
      return createEntry(
        title,
        type,
        `${status} · ${id}`,
        getRecordHref(record),
        `${id} ${tags.join(' ')} ${getPlainText(body)}`,
      );
    }),
    ...data.files.map((file) =>
      createEntry(getBaseName(file.path), 'file', file.path, getFileHref(file), `${file.path} ${file.purpose}`),
    ),
    ...data.files.flatMap((file) => {
      const to = getFileHref(file);
      return file.symbols.map(([name, kind, line]) =>
        createEntry(name, kind, `${file.path}:${line}`, to, '', name.split('.').at(-1)),
      );
    }),
  ];
}

export function Search({ q = '' }: RouteOptions) {
  searchEntries ??= buildSearchEntries();
  const words = normalizeText(q).split(/\s+/).filter(Boolean);
  // Only the unqualified name contributes to the score, not the name of the enclosing type.
  const computeScore = ({ name }: SearchEntry) =>
    words.filter((word) => name.includes(word)).length + +(name === words.join(''));
  const matches =
    words.length > 0 ? searchEntries.filter(({ text }) => words.every((word) => text.includes(word))) : [];
  const topMatches = matches
    .map((target) => ({ target, score: computeScore(target) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_RESULTS);
  return (
    <>
      <Heading
        title="Search"
        note={`${formatCount(matches.length, 'result')}${matches.length > MAX_RESULTS ? `, of which the first ${MAX_RESULTS} are shown` : ''}.`}
      />
      <section class="card">
        {topMatches.length === 0 ? (
          <Empty>Search records, paths and symbol names.</Empty>
        ) : (
          <Rows items={topMatches} initialCount={MAX_RESULTS}>
            {({ target: { title, kind, note, to } }) => (
              <>
                <a class="file" href={to}>
                  {title} <small>{note}</small>
                </a>{' '}
                <Badge>{kind}</Badge>
              </>
            )}
          </Rows>
        )}
      </section>
    </>
  );
}
