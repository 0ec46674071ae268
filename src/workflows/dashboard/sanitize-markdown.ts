/** Converts Markdown to an allowlist of inert elements. Links, images and HTML become text. */
import type { Nodes } from 'mdast';
import { toString as toPlainText } from 'mdast-util-to-string';
import { parseMarkdownTree } from '../../knowledge/records/markdown-tree.js';
import type { MarkdownNode } from './model.js';

const TAGS: Partial<Record<Nodes['type'], string>> = {
  paragraph: 'p',
  heading: 'h3',
  listItem: 'li',
  emphasis: 'em',
  strong: 'strong',
  blockquote: 'blockquote',
  inlineCode: 'code',
  code: 'pre',
};

function convertNode(node: Nodes): MarkdownNode[] {
  if (node.type === 'html' && node.value.startsWith('<!--')) return [];
  if (node.type === 'break') return [' '];
  const children = 'children' in node ? node.children.flatMap(convertNode) : [toPlainText(node)];
  const isTable = node.type === 'paragraph' && toPlainText(node).startsWith('|');
  const tag = node.type === 'list' ? (node.ordered ? 'ol' : 'ul') : isTable ? 'pre' : TAGS[node.type];
  return tag ? [{ tag, children }] : children;
}

export function sanitizeMarkdown(text: string): MarkdownNode[] {
  return convertNode(parseMarkdownTree(text).root);
}
