/** The components that the views share. */
import { type ComponentChildren, h } from 'preact';
import type { FileData, MarkdownNode, RecordViewModel } from '../../workflows/dashboard/model.js';
import { data, getScoreClass } from './data.js';
import { getBaseName } from './directory-tree.js';
import { buildHref } from './route.js';

interface TitledProps {
  title: string;
  note?: ComponentChildren;
  children?: ComponentChildren;
}

export const Heading = ({ title, note, children }: TitledProps) => (
  <header class="heading">
    <div>
      <h1>{title}</h1>
      {note && <p class="quiet">{note}</p>}
    </div>
    {children}
  </header>
);

export const Card = ({ title, note, children }: TitledProps) => (
  <section class="card">
    <h2>
      {title} {note !== undefined && <small>{note}</small>}
    </h2>
    {children}
  </section>
);

export const Tile = ({ title, note, to, children }: TitledProps & { to?: string }) =>
  h(
    to ? 'a' : 'div',
    { class: 'card tile', href: to },
    <span class="quiet">{title}</span>,
    <strong>{children}</strong>,
    <small>{note}</small>,
  );

export const Empty = ({ children, command }: { children: string; command?: string }) => (
  <p class="empty">
    {children} {command && <code>{command}</code>}
  </p>
);

export const Score = ({ value }: { value: number | null }) => (
  <span class={`score ${getScoreClass(value)}`}>{value ?? 'unknown'}</span>
);

export const Badge = ({ children }: { children: string }) => (
  <span class="badge" data-word={children}>
    {children}
  </span>
);

export const Meter = ({ fraction }: { fraction: number }) => (
  <span class="meter">
    <span style={{ width: `${100 * fraction}%` }} />
  </span>
);

export const getFileHref = ({ path }: { path: string }) => buildHref('file', { path });

export const getRecordHref = ({ path }: RecordViewModel) => buildHref('record', { path });

export const FileLink = ({ file }: { file: FileData }) => (
  <a class="file" href={getFileHref(file)} title={file.path}>
    {getBaseName(file.path)} <small>{file.path.slice(0, -getBaseName(file.path).length)}</small>
  </a>
);

export const RecordRow = ({ record }: { record: RecordViewModel }) => (
  <>
    <a href={getRecordHref(record)}>{record.title}</a> <Badge>{record.status}</Badge>
  </>
);

/** A list that renders the first `initialCount` rows, and collapses the remaining rows. */
export function Rows<T>({
  items,
  initialCount = 12,
  children,
}: {
  items: T[];
  initialCount?: number;
  children: (item: T) => ComponentChildren;
}) {
  const renderList = (visibleItems: T[]) => (
    <ul class="rows">
      {visibleItems.map((item, index) => (
        <li key={index}>{children(item)}</li>
      ))}
    </ul>
  );
  if (items.length === 0) return <Empty>None.</Empty>;
  return (
    <>
      {renderList(items.slice(0, initialCount))}
      {items.length > initialCount && (
        <details>
          <summary>{items.length - initialCount} more</summary>
          {renderList(items.slice(initialCount))}
        </details>
      )}
    </>
  );
}

export function Breadcrumbs({ directory, to }: { directory: string; to: (directory: string) => string }) {
  const names = directory.split('/').slice(0, -1);
  return (
    <nav class="crumbs" aria-label="Directory">
      <a href={to('')}>{data.name}</a>
      {names.map((name, depth) => (
        <a key={depth} href={to(`${names.slice(0, depth + 1).join('/')}/`)}>
          {name}
        </a>
      ))}
    </nav>
  );
}

export function Choices({
  label,
  options,
  selected,
  to,
}: {
  label: string;
  options: Record<string, string>;
  selected: string;
  to: (key: string) => string;
}) {
  return (
    <nav class="choices" aria-label={label}>
      {Object.entries(options).map(([key, name]) => (
        <a key={key} href={to(key)} aria-current={key === selected}>
          {name}
        </a>
      ))}
    </nav>
  );
}

export function renderMarkdown(nodes: MarkdownNode[]): ComponentChildren[] {
  return nodes.map((node) => (typeof node === 'string' ? node : h(node.tag, {}, ...renderMarkdown(node.children))));
}

export function getPlainText(nodes: MarkdownNode[]): string {
  const inlineTag = /^(em|strong|code)$/;
  return nodes
    .map((node) =>
      typeof node === 'string' ? node : getPlainText(node.children) + (inlineTag.test(node.tag) ? '' : ' '),
    )
    .join('');
}
