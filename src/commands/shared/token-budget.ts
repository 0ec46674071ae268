/** Selects output items by priority within a length budget. An item is never truncated. */
import { groupBy } from '../../util/collections.js';
import { formatCount } from '../../util/text.js';

export interface BudgetItem {
  section: string;
  lines: string[];
  /**
   * The selection priority. Lower values are selected first, and an item with an infinite priority is never selected.
   */
  priority: number;
  /** An item that must also be selected. Its `priority` must be lower. */
  requires?: BudgetItem;
  /** The noun for this item in the count of omitted items. Defaults to "record". */
  noun?: string;
}

const LINE_OVERHEAD = 3;

/** `selected` preserves the order of `items`, and `omittedSummary` lists the counts of omitted items by noun. */
export function selectItemsWithinBudget(
  items: BudgetItem[],
  maxLength: number,
): { selected: BudgetItem[]; omittedSummary: string } {
  const selected = new Set<BudgetItem>();
  const truncatedLists = new Set<string>();
  let remainingLength = maxLength;
  for (const item of items
    .filter(({ priority }) => Number.isFinite(priority))
    .sort((a, b) => a.priority - b.priority)) {
    const size = item.lines.reduce((sum, line) => sum + line.length + LINE_OVERHEAD, 0);
    const listKey = `${item.section} ${item.noun}`;
    // After an item exceeds the budget, all later items of its ranked list are omitted, so that the output is a prefix
    // of the list.
    if (size > remainingLength && !item.requires) truncatedLists.add(listKey);
    if (size > remainingLength || truncatedLists.has(listKey) || (item.requires && !selected.has(item.requires)))
      continue;
    selected.add(item);
    remainingLength -= size;
  }
  const omittedByNoun = groupBy(
    items.filter((item) => !selected.has(item)),
    ({ noun }) => noun ?? 'record',
  );
  return {
    selected: items.filter((item) => selected.has(item)),
    omittedSummary: [...omittedByNoun].map(([noun, { length }]) => formatCount(length, noun)).join(', '),
  };
}
