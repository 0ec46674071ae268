/** Parses a Markdown plan into a tree of headings and checklist items, each with its task specification. */
import { type MarkdownDocument, type MarkdownParagraph, normalizeName } from '../../records/document.js';
import { splitAtCommas } from '../../records/fields.js';
import { addCriterion, CHECKBOX, isAcceptanceLabel, parseSoleCodeSpan } from '../acceptance.js';
import type { TaskSpec } from '../task.js';

export interface PlanNode extends TaskSpec {
  /** The text of the heading, or of the item's first paragraph. */
  text: string;
  line: number;
  /** A heading's depth, or `ITEM_BASE_RANK` plus an item's list depth. */
  rank: number;
  isChecked: boolean;
  /** The node's lines that are not specification fields. */
  brief: string[];
  children: PlanNode[];
}

export const ITEM_BASE_RANK = 6;

type TaskSpecField = keyof TaskSpec;

const LABELLED = /^[*_]*([a-z ]+?)[*_]*:[*_]*(?:\s+(.*))?$/i;
const FIELDS: [RegExp, TaskSpecField][] = [
  [/^scope$/, 'scope'],
  [/^checks?$/, 'checks'],
  [/^(after|dependson)$/, 'after'],
];

function findFieldByLabel(label: string): TaskSpecField | undefined {
  return isAcceptanceLabel(label) ? 'criteria' : FIELDS.find(([name]) => name.test(normalizeName(label)))?.[1];
}

/** Returns the code spans in `text`, or its tokens if they form a list of paths rather than a sentence. */
function extractPaths(text: string): string[] {
  const spans = [...text.matchAll(/`([^`]+)`/g)].map(([, code]) => code!);
  if (spans.length > 0) return spans;
  const parts = splitAtCommas(text).map((part) => part.split(/\s+/));
  return parts.every((tokens) => tokens.length === 1 || tokens.every((word) => /[/*]|\.\w/.test(word)))
    ? parts.flat()
    : [];
}

function addValue(node: PlanNode, field: TaskSpecField, text: string): void {
  const value = text.replace(CHECKBOX, '').trim();
  if (field === 'criteria') addCriterion(node, value);
  else if (field === 'checks') node.checks.push(parseSoleCodeSpan(value) ?? value);
  else if (field === 'after') node.after.push(value);
  else node.scope.push(...extractPaths(value));
}

function createNode(text: string, line: number, rank: number, isChecked = false): PlanNode {
  return { text, line, rank, isChecked, brief: [], children: [], after: [], scope: [], checks: [], criteria: [] };
}

class OutlineReader {
  readonly root = createNode('', 0, 0);
  /**
   * Maps the first line of each line range to the node that contains the range. `consumed` contains the lines excluded
   * from `brief`.
   */
  readonly owners = new Map<number, PlanNode>();
  readonly consumed = new Set<number>();
  readonly #openNodes = [this.root];
  /** The field being parsed. List items deeper than `listDepth` are values of `field`. */
  #activeField: { field: TaskSpecField; listDepth: number } | undefined;
  #isTaskList = false;

  #enter(node: PlanNode): void {
    while (this.#openNodes.at(-1)!.rank >= node.rank) this.#openNodes.pop();
    this.#openNodes.at(-1)!.children.push(node);
    this.#openNodes.push(node);
    this.owners.set(node.line, node);
    this.consumed.add(node.line);
  }

  visitHeading(text: string, line: number, depth: number, firstLine: number): void {
    for (let headingLineNumber = line; headingLineNumber < firstLine; headingLineNumber++)
      this.consumed.add(headingLineNumber);
    while (this.#openNodes.at(-1)!.rank >= depth) this.#openNodes.pop();
    const field = findFieldByLabel(text);
    this.#activeField = field && field !== 'scope' && depth > 1 ? { field, listDepth: 0 } : undefined;
    this.#isTaskList = /^(tasks|steps|todo)$/.test(normalizeName(text));
    if (this.#activeField) this.owners.set(line, this.#openNodes.at(-1)!);
    else this.#enter(createNode(text, line, depth));
  }

  visitParagraph({ text, line, listDepth }: MarkdownParagraph): void {
    const lines = text.split('\n').map((lineText) => lineText.trim());
    if (this.#activeField && listDepth > this.#activeField.listDepth) {
      addValue(this.#openNodes.at(-1)!, this.#activeField.field, lines.join(' '));
      for (const index of lines.keys()) this.consumed.add(line + index);
      return;
    }
    if (listDepth > 0) this.#activeField = undefined;
    const checkbox = listDepth > 0 ? CHECKBOX.exec(lines[0]!) : null;
    if (checkbox || (this.#isTaskList && listDepth === 1 && !findFieldByLabel(LABELLED.exec(lines[0]!)?.[1] ?? ''))) {
      const end = lines.findIndex(
        (lineText, index) => index > 0 && findFieldByLabel(LABELLED.exec(lineText)?.[1] ?? ''),
      );
      const titleLines = end < 0 ? lines : lines.slice(0, end);
      for (const index of titleLines.keys()) this.consumed.add(line + index);
      this.#enter(
        createNode(
          titleLines.join(' ').replace(CHECKBOX, ''),
          line,
          ITEM_BASE_RANK + listDepth,
          /x/i.test(checkbox?.[1] ?? ''),
        ),
      );
    }
    while (this.#openNodes.at(-1)!.rank > ITEM_BASE_RANK + listDepth) this.#openNodes.pop();
    this.owners.set(line, this.#openNodes.at(-1)!);
    for (const [index, lineText] of lines.entries()) {
      const [, label = '', value] = LABELLED.exec(lineText) ?? [];
      const field = findFieldByLabel(label);
      if (!field || (field === 'scope' && value && extractPaths(value).length === 0)) continue;
      this.consumed.add(line + index);
      this.#activeField = value ? undefined : { field, listDepth };
      if (value) addValue(this.#openNodes.at(-1)!, field, value);
    }
  }
}

export function readOutline({ headings, paragraphs, body, bodyLine }: MarkdownDocument): PlanNode {
  const reader = new OutlineReader();
  for (const block of [...headings, ...paragraphs].sort((a, b) => a.line - b.line)) {
    if ('depth' in block) reader.visitHeading(block.text, block.line, block.depth, block.firstLine);
    else reader.visitParagraph(block);
  }
  let owner = reader.root;
  for (const [index, lineText] of body.split('\n').entries()) {
    owner = reader.owners.get(bodyLine + index) ?? owner;
    if (!reader.consumed.has(bodyLine + index)) owner.brief.push(lineText);
  }
  return reader.root;
}
