/** Extracts macro-defined functions, and the test cases of GoogleTest, Catch2, doctest, Boost.Test and C frameworks. */
import { type DefinitionFact, DefinitionFlag } from '../../facts/facts.js';
import type { Node } from '../../syntax/syntax-tree.js';
import type { CExtraction } from './extraction.js';
import type { MacroFunction } from './preprocessor/rewriter.js';

const TEST_MACRO = /(^|_)(TEST|SCENARIO)(_|$)|^(Test|[A-Z]TEST\w*)$/;
const FIXTURE_FIRST_MACRO = /_(F|P|METHOD|FIXTURE)$|TYPED_TEST/;
const FUNCTION_BASED_FRAMEWORK = /\b(unity|cmocka|CUnit|Basic|acutest|munit|minunit)\.h$|QtTest|QTest/;
const FIXTURE_HOOK = /^(SetUp|TearDown)(TestSuite|TestCase)?$|^(setUp|tearDown)$/;

function getFixtureName({ macro, args }: MacroFunction): string | undefined {
  const fixtureArgument = macro.startsWith('BOOST_FIXTURE')
    ? args[1]
    : FIXTURE_FIRST_MACRO.test(macro)
      ? args[0]
      : undefined;
  return fixtureArgument && /^(?:\w*::)*(\w+)/.exec(fixtureArgument)?.[1];
}

function getTestTitle({ macro, args }: MacroFunction): string {
  const text = args.find((arg) => arg.startsWith('"'));
  if (text) return text.replace(/^"|"$|""/g, '');
  return (macro.startsWith('BOOST') ? args.slice(0, 1) : args.slice(0, 2)).join('.');
}

/** Visits a macro-defined function. A test with a fixture is modelled as a method of a subclass of the fixture. */
export function visitMacroFunction(extraction: CExtraction, node: Node, macroFunction: MacroFunction): void {
  const { terms, tree, self } = extraction;
  const isTest = TEST_MACRO.test(macroFunction.macro);
  const fixture = isTest ? getFixtureName(macroFunction) : undefined;
  const title = getTestTitle(macroFunction);
  const flags = DefinitionFlag.ExternallyInvoked | DefinitionFlag.Private | (isTest ? DefinitionFlag.Test : 0);
  const signature = `${macroFunction.macro}(${macroFunction.args.join(', ')})`;
  const visitDefinition = () => {
    // A test is often named after the function that it calls, so its definition must not shadow that function.
    const text = isTest ? title.replace(`${fixture}.`, '') : `${macroFunction.macro}(${macroFunction.args[0]})`;
    const definition = extraction.addDefinition({ kind: 'function', name: node, text, node, flags, signature });
    if (isTest) extraction.definitions[definition]!.flags |= DefinitionFlag.Local;
    extraction.visitInside(definition, () => {
      extraction.addReferenceAt(
        'reference',
        extraction.lookup(macroFunction.macro),
        macroFunction.macro,
        tree.line(node),
        tree.column(node),
      );
      extraction.scopes.runInFunction(() => extraction.visitField(node, 'body'));
      extraction.directives.readUntil(tree.end(node));
    });
  };
  if (isTest) extraction.addTest('case', title, node);
  if (!fixture) return void visitDefinition();
  const type = terms.globalType(fixture, extraction.context);
  extraction.self = terms.instance(type);
  extraction.visitInside(
    extraction.addDefinition({ kind: 'extension', name: node, text: fixture, node, docSummary: '' }, extraction.self),
    () => {
      extraction.addReference('reference', type, node, fixture);
      visitDefinition();
    },
  );
  extraction.self = self;
}

/** Records `fact` as a test function if its name matches the conventions of frameworks that have no test macros. */
export function recordTestFunction(extraction: CExtraction, fact: DefinitionFact, node: Node): void {
  if (FIXTURE_HOOK.test(fact.name)) extraction.addTest('hook', fact.name, node);
  else if (
    /^(test|tst)|_test$/i.test(fact.name) &&
    extraction.imports.some(({ specifier }) => FUNCTION_BASED_FRAMEWORK.test(specifier))
  ) {
    fact.flags |= DefinitionFlag.ExternallyInvoked;
    extraction.addTest('case', fact.name, node);
  }
}
