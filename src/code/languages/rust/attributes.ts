/** Reads the attributes and doc comments of an item. */
import { extractFirstSentence, getDocSummary } from '../../facts/doc-comments.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { NONE, type Node, type SyntaxTree } from '../../syntax/syntax-tree.js';

const TEST_ATTRIBUTE = /^(\w+::)*(\w*test|bench|test_case|quickcheck)$/;
const INERT_ATTRIBUTE =
  /^(allow|warn|deny|forbid|expect|doc|inline|cold|must_use|derive|repr|deprecated|track_caller|non_exhaustive|path|macro_use|(rustfmt|clippy)::.*|(\w+::)?(instrument|async_trait))$/;
const ACTIVE_CFG_OPTION =
  /^(unix|test|debug_assertions|feature=.*|target_\w+="(linux|unix|gnu|x86_64|little|64|ptr|8|16|32)"|panic="unwind")$/;

export interface ItemAttributes {
  nodes: Node[];
  flags: number;
  isTestCase: boolean;
  /**
   * The item's `cfg` is false on 64-bit Linux with all features enabled. An active item of the same name takes
   * precedence.
   */
  isInactive: boolean;
  /** The first `cfg` attribute that is false. */
  disablingAttribute?: Node;
  path?: string;
  docSummary: string;
}

function evaluateCfg(tree: SyntaxTree, operator: string, options: Node): boolean {
  const results: boolean[] = [];
  for (let option = tree.first(options); option !== NONE; option = tree.next(option)) {
    const name = tree.text(option);
    const next = tree.next(option);
    if (tree.kind(next) === 'token_tree')
      results.push(tree.getSubtreeEnd(next) - next < 500 && evaluateCfg(tree, name, next));
    else
      results.push(ACTIVE_CFG_OPTION.test(tree.kind(next) === 'string_literal' ? `${name}=${tree.text(next)}` : name));
    if (tree.kind(next) !== 'identifier') option = next || option;
  }
  if (operator === 'first') return results[0] === true;
  return operator === 'any' ? results.includes(true) : results.includes(false) === (operator === 'not');
}

function applyAttribute(tree: SyntaxTree, attribute: Node, attributes: ItemAttributes): void {
  const name = tree.text(tree.first(attribute));
  const options = tree.field(attribute, 'arguments');
  attributes.nodes.push(attribute);
  if (name === 'cfg') {
    if (/^\((all\(([^()]*,\s*)?)?test\b/.test(tree.text(options))) attributes.flags |= DefinitionFlag.Test;
    if (!evaluateCfg(tree, 'all', options)) [attributes.isInactive, attributes.disablingAttribute] = [true, attribute];
  } else if (name === 'cfg_attr') {
    const path = /,\s*path\s*=\s*"([^"]*)"/.exec(tree.text(options))?.[1];
    if (path && evaluateCfg(tree, 'first', options)) attributes.path = path;
    if (/\bdead_code\b/.test(tree.text(options))) attributes.flags |= DefinitionFlag.ExternallyInvoked;
  } else if (name === 'path') attributes.path = tree.text(tree.first(tree.field(attribute, 'value')));
  else if (TEST_ATTRIBUTE.test(name)) {
    attributes.isTestCase = true;
    attributes.flags |= DefinitionFlag.Test | DefinitionFlag.ExternallyInvoked;
  } else if (!INERT_ATTRIBUTE.test(name) || /\bdead_code\b/.test(tree.text(options)))
    attributes.flags |= DefinitionFlag.ExternallyInvoked;
}

function getOuterDocSummary(tree: SyntaxTree, node: Node): string {
  const previous = tree.previous(node);
  return tree.isComment(previous) && tree.field(previous, 'inner') === NONE ? getDocSummary(tree, node) : '';
}

export function readAttributes(tree: SyntaxTree, item: Node): ItemAttributes {
  const attributes: ItemAttributes = { nodes: [], flags: 0, isTestCase: false, isInactive: false, docSummary: '' };
  for (let node = item; node === item || tree.isComment(node) || tree.kind(node) === 'attribute_item'; ) {
    if (!tree.isComment(node)) attributes.docSummary = getOuterDocSummary(tree, node) || attributes.docSummary;
    if (tree.kind(node) === 'attribute_item') applyAttribute(tree, tree.first(node), attributes);
    node = tree.previous(node);
  }
  if (attributes.isInactive) attributes.flags |= DefinitionFlag.Fallback | DefinitionFlag.ExternallyInvoked;
  return attributes;
}

/** Returns the summary of the `//!` comments at the start of `body`, which is a file or a module. */
export function getInnerDocSummary(tree: SyntaxTree, body: Node): string {
  let docText = '';
  for (let node = body + 1; node < tree.getSubtreeEnd(body) && docText.length < 1000; node = tree.getSubtreeEnd(node)) {
    if (tree.field(node, 'inner') !== NONE) docText += tree.text(tree.field(node, 'doc')) || '\n';
    else if (!tree.isComment(node) && tree.kind(node) !== 'inner_attribute_item') break;
  }
  // Strips the headings and badges that precede the first sentence.
  return extractFirstSentence(docText.replace(/^[ \t]*(#+ |\[?!\[|\[[^\]]+\]: |<).*|^[ \t]*\* /gm, ''));
}
