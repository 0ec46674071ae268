/** Finds the terms of a file whose values may depend on a change. */
import type { FileFacts } from '../../facts/facts.js';
import { OPERANDS_BY_OP, TERM_WIDTH, type Term, TermOp } from '../../facts/terms.js';

/**
 * The invalidation state of a term, in increasing severity. `CallsFunction` and `NamesFunction` apply to a function of
 * which only the parameters changed, and invalidate no link.
 */
export enum DirtyState {
  Clean,
  /** The term calls a function of which only the parameters changed, and the call result is unchanged. */
  CallsFunction,
  /** The term denotes exactly one function, of which only the parameters changed. */
  NamesFunction,
  Changed,
}

interface TermChanges {
  /** By string index: whether a definition or binding of that name changed. */
  isNameChanged: boolean[];
  /** Whether `term`, which references the changed `name`, may resolve to the changed definition. */
  isAffected(term: Term, name: string): boolean;
  /** The indexes of the changed definitions in this file. */
  changedDefinitions: Set<number>;
  /** Whether `term` denotes exactly one function, of which only the parameters changed. */
  isParameterOnlyChange(term: Term): boolean;
  /** Whether the return type of the function `term` is independent of its parameters. */
  hasFixedReturnType(term: Term): boolean;
}

function computeDirtyState(
  { terms, strings }: FileFacts,
  states: Uint8Array,
  changes: TermChanges,
  term: Term,
): DirtyState {
  const row = term * TERM_WIDTH;
  const op = terms[row] as TermOp;
  const operands = OPERANDS_BY_OP[op];
  const firstOperandState: DirtyState = operands[0] === 't' ? states[terms[row + 1]!]! : DirtyState.Clean;
  if (op === TermOp.Alias || firstOperandState === DirtyState.Changed) return firstOperandState;
  for (let index = 1; index < operands.length; index++)
    if (operands[index] === 't' && states[terms[row + 1 + index]!]! >= DirtyState.NamesFunction)
      return DirtyState.Changed;
  if (firstOperandState === DirtyState.NamesFunction)
    return op === TermOp.Call && changes.hasFixedReturnType(terms[row + 1]!)
      ? DirtyState.CallsFunction
      : DirtyState.Changed;
  if (firstOperandState === DirtyState.CallsFunction && op === TermOp.Expected) return DirtyState.Changed;
  const name = op === TermOp.Global ? terms[row + 1]! : op === TermOp.Member ? terms[row + 2]! : -1;
  const referencesChange =
    name < 0
      ? op === TermOp.Definition && changes.changedDefinitions.has(terms[row + 1]!)
      : changes.isNameChanged[name] && changes.isAffected(term, strings[name]!);
  if (!referencesChange) return DirtyState.Clean;
  return changes.isParameterOnlyChange(term) ? DirtyState.NamesFunction : DirtyState.Changed;
}

/**
 * Runs one pass over the terms, and returns whether any state was raised. States never decrease, so repeated passes
 * reach a fixed point. One pass is not enough, because a reserved term can refer to a later term.
 */
export function propagateDirtyStates(facts: FileFacts, states: Uint8Array, changes: TermChanges): boolean {
  let hasChanged = false;
  for (let term = 0; term < states.length; term++) {
    if (states[term] === DirtyState.Changed) continue;
    const state = computeDirtyState(facts, states, changes, term);
    if (state <= states[term]!) continue;
    states[term] = state;
    hasChanged = true;
  }
  return hasChanged;
}
