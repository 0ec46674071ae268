/**
 * Determines whether an unresolved reference may denote a definition, without the pruning that applies to stored
 * candidates.
 */

import { DefinitionFlag } from '../facts/facts.js';
import { TERM_WIDTH, type Term, TermOp } from '../facts/terms.js';
import type { Definition, SourceFile } from '../graph/source-file.js';
import { getLanguageFamily } from '../languages/language.js';
import { CallSite } from './calls.js';
import { acceptsArguments, isMemberDefinition } from './candidates.js';
import type { ResolverContext } from './context.js';
import { dereferenceValue, getPlainInstance, getUpperBound } from './dereference.js';
import { getLinearization } from './linearization.js';
import { type AbstractValue, findType, listAlternatives } from './values.js';

/** Terms whose first operand is the preceding step of an expression chain. */
const CHAIN_OPS = new Set([TermOp.Member, TermOp.Call, TermOp.Awaited, TermOp.Item, TermOp.Alias, TermOp.Narrowed]);

function isUnresolved(value: AbstractValue): boolean {
  return value.kind === 'unknown' || value.kind === 'nothing' || (value.kind === 'external' && value.isUncertain);
}

function isVisible(context: ResolverContext, file: SourceFile, definition: Definition, hasReceiver: boolean): boolean {
  const { family, modules } = context.getLanguageContext(file);
  if (getLanguageFamily(definition.file.language) !== family) return false;
  if (definition.file === file) return true;
  if (definition.hasFlag(DefinitionFlag.Local) && definition.kind !== 'method') return false;
  if (definition.isTestCode && !file.isTestCode) return false;
  return (
    !definition.hasFlag(DefinitionFlag.Private) ||
    !hasReceiver ||
    !!modules.canAccessPrivate?.(definition.file.path, file.path)
  );
}

/** True if `type` is, or inherits from, the type that declares `member`. */
function inheritsMember(context: ResolverContext, type: Definition, member: Definition): boolean {
  const linearization = getLinearization(
    context,
    getPlainInstance(context, type) as Extract<AbstractValue, { kind: 'instance' }>,
  );
  return linearization.some((base) => base.kind === 'instance' && base.definition === member.parent);
}

/** `User.objects.first()` evaluates to an external value, but an inherited factory usually returns the class's instances. */
function startsAtDeclaringClass(
  context: ResolverContext,
  file: SourceFile,
  receiver: Term,
  member: Definition,
): boolean {
  const { terms } = file.facts;
  let hasCall = false;
  // Aliases can form a cycle.
  const visited = new Set<Term>();
  for (let term = receiver; !visited.has(term); term = terms[term * TERM_WIDTH + 1]!) {
    visited.add(term);
    const value = context.evaluate(file, term);
    const type = value.kind === 'named' ? findType(value) : undefined;
    if (type) return hasCall && inheritsMember(context, type, member);
    const op = terms[term * TERM_WIDTH]!;
    if (!CHAIN_OPS.has(op)) break;
    hasCall ||= op === TermOp.Call;
  }
  return false;
}

/**
 * Whether the type of `receiver` excludes `member`. A module has no methods. Without declared types, an instance may
 * obtain `member` from a subtype or a mixin.
 */
function isExcludedByType(context: ResolverContext, file: SourceFile, receiver: Term, member: Definition): boolean {
  const { nominalArgumentTypes } = context.getLanguageContext(file).features;
  return listAlternatives(dereferenceValue(context, context.evaluate(file, receiver))).every((alternative) => {
    if (alternative.kind === 'module' || alternative.kind === 'namespace') return isMemberDefinition(member);
    return nominalArgumentTypes && getUpperBound(context, alternative).kind === 'instance';
  });
}

/** True if the reference `term` in `file` has an unresolved callee or receiver, and may denote `definition`. */
export function mayDenote(
  context: ResolverContext,
  file: SourceFile,
  term: Term,
  definition: Definition,
  checkArity: boolean,
): boolean {
  const { terms } = file.facts;
  const op = terms[term * TERM_WIDTH];
  const call = op === TermOp.Call || op === TermOp.New ? new CallSite(context, file, term) : undefined;
  const nameTerm = call?.calleeTerm ?? term;
  const row =
    (terms[nameTerm * TERM_WIDTH] === TermOp.Within ? terms[nameTerm * TERM_WIDTH + 2]! : nameTerm) * TERM_WIDTH;
  const receiver = terms[row] === TermOp.Member ? terms[row + 1]! : undefined;
  const hasReceiver = receiver !== undefined;
  const isMember = isMemberDefinition(definition);
  const { features } = context.getLanguageContext(file);
  if (!hasReceiver && (!call || terms[row] !== TermOp.Global || (isMember && !features.implicitThis))) return false;
  // Field reads on unknown receivers are too frequent to report as usages. The text search reports these reads instead.
  if (!call && !(isMember && (definition.isCallable || definition.kind === 'property'))) return false;
  // An unknown receiver may be a module, but a member of the same name is the likelier target.
  if (hasReceiver && !isMember && !definition.hasFlag(DefinitionFlag.Extends))
    if (features.checksArity || context.names.findByName(definition.name).some(isMemberDefinition)) return false;
  if (!isVisible(context, file, definition, hasReceiver)) return false;
  if (call && checkArity && !acceptsArguments(context, definition, call)) return false;
  const values = listAlternatives(call?.callee ?? context.evaluate(file, term));
  if (!hasReceiver) return values.some((value) => value.kind !== 'external' && isUnresolved(value));
  if (values.some(isUnresolved)) return !isExcludedByType(context, file, receiver, definition);
  return values.some(({ kind }) => kind === 'external') && startsAtDeclaringClass(context, file, receiver, definition);
}
