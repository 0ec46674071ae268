/** Detects tests and fixtures by the discovery rules of pytest and unittest. */

import { getOrAdd } from '../../../util/collections.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { PythonDecorator } from './decorators.js';
import type { PythonExtraction } from './extraction.js';
import { FIXTURE_SPECIFIER, OVERRIDDEN_FIXTURE_SPECIFIER, toFixtureKey } from './fixture-lookup.js';
import type { PythonParameter } from './parameters.js';

const TEST_HOOK_NAME = /^(?:(?:async)?(?:set_?up|tear_?down)(?:_?(?:class|module|method|function|testdata))?)$/i;

function declareFixture(extraction: PythonExtraction, definition: number, token: Node, call: Node): void {
  const name = extraction.getLiteralText(extraction.findKeywordArgument(call, 'name')) ?? extraction.tree.text(token);
  if (extraction.tree.text(extraction.findKeywordArgument(call, 'autouse')) === 'True')
    extraction.addTest('hook', name, extraction.tree.parent(token));
  if (extraction.frame.kind !== 'module') return;
  // Module resolution can read only the names of a file's definitions, so a hidden definition marks the fixture's file.
  extraction.define({
    kind: 'variable',
    name: token,
    text: toFixtureKey(name),
    node: token,
    flags: DefinitionFlag.Hidden,
    parent: -1,
    docSummary: '',
  });
  extraction.scopes.bind(toFixtureKey(name), extraction.terms.definition(definition), extraction.frame.scope);
}

/**
 * Records `definition` as a test case, a hook or a fixture. Returns that role if the function's parameters request
 * fixtures.
 */
export function recordTestRole(
  extraction: PythonExtraction,
  definition: number,
  token: Node,
  decorators: PythonDecorator[],
): 'test' | 'fixture' | undefined {
  const fact = extraction.definitions[definition]!;
  const fixture = decorators.find(({ name }) => name === 'fixture' || name === 'yield_fixture');
  if (fixture) {
    declareFixture(extraction, definition, token, fixture.expression);
    return 'fixture';
  }
  if (fact.name.startsWith('pytest_')) fact.flags |= DefinitionFlag.ExternallyInvoked;
  if (extraction.scopes.isInFunction || (extraction.frame.kind === 'class' && !extraction.enclosingClass!.isTestClass))
    return undefined;
  const isTest = fact.name.startsWith('test');
  if (!isTest && !TEST_HOOK_NAME.test(fact.name)) return undefined;
  const node = extraction.tree.parent(token);
  extraction.addTest(isTest ? 'case' : 'hook', fact.name, decorators.length > 0 ? extraction.tree.parent(node) : node);
  return isTest ? 'test' : undefined;
}

function requestFixture(extraction: PythonExtraction, name: string, token: Node, isOverriding: boolean): Term {
  const { terms } = extraction;
  const isInClass = extraction.frame.kind === 'class';
  const specifier = isOverriding && !isInClass ? OVERRIDDEN_FIXTURE_SPECIFIER : FIXTURE_SPECIFIER;
  const provider = getOrAdd(extraction.impliedImports, `${specifier} ${name}`, () =>
    extraction.addImport(specifier, token, 'implied', name),
  );
  const classFixture = isInClass && !isOverriding ? terms.member(extraction.enclosingClass!.self, name) : UNKNOWN;
  return extraction.addReference(
    'reference',
    terms.prefer(classFixture, terms.member(provider, toFixtureKey(name))),
    token,
    name,
  );
}

function listStringLiterals(extraction: PythonExtraction, node: Node): Node[] {
  const { tree } = extraction;
  return (tree.kind(node) === 'string' ? [node] : tree.children(node)).filter((child) => tree.kind(child) === 'string');
}

/** Links `@pytest.mark.usefixtures("name")` to its fixtures. */
export function requestMarkedFixtures(extraction: PythonExtraction, decorators: PythonDecorator[]): void {
  for (const { name, expression } of decorators) {
    if (name !== 'usefixtures') continue;
    for (const string of listStringLiterals(extraction, extraction.tree.field(expression, 'arguments')))
      requestFixture(extraction, extraction.getLiteralText(string) ?? '', string, false);
  }
}

/** Links each parameter to the fixture of the same name, and sets its value to the fixture's result. */
export function requestFixtures(
  extraction: PythonExtraction,
  requester: string,
  parameters: PythonParameter[],
  decorators: PythonDecorator[],
): void {
  const { tree } = extraction;
  requestMarkedFixtures(extraction, decorators);
  const parametrizedNames = decorators
    .filter(
      ({ name, expression }) =>
        name === 'parametrize' && extraction.findKeywordArgument(expression, 'indirect') === NONE,
    )
    .flatMap(({ expression }) => listStringLiterals(extraction, tree.first(tree.field(expression, 'arguments'))))
    .flatMap((string) => extraction.getLiteralText(string)?.split(/[\s,]+/) ?? []);
  for (const parameter of parameters) {
    const { name, token, kind, hasDefault } = parameter;
    if (kind !== 'positional' || hasDefault || parametrizedNames.includes(name)) continue;
    const fixture = requestFixture(extraction, name, token, name === requester);
    parameter.value = parameter.declaredType || extraction.terms.call(fixture);
  }
}
