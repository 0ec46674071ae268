/** Classifies annotations and attributes that mark a definition as framework-invoked or as a test. */
import type { FactExtraction } from '../../facts/extraction.js';
import type { Node } from '../../syntax/syntax-tree.js';

/** Matches compiler and documentation annotations, which never cause a framework to invoke the definition. */
const COMPILER_ANNOTATION =
  /^(Suppress(Warnings|Message)?|Deprecated|Obsolete|SafeVarargs|Nullable|No[nt][nN]ull|CanIgnoreReturnValue|CheckReturnValue|Volatile|Synchronized|Throws|OptIn|Pure|MethodImpl)$/;
/** Matches the setup and teardown annotations of JUnit, TestNG, kotlin.test, xUnit, NUnit and MSTest. */
const TEST_HOOK_ANNOTATION =
  /^(?:(?:Before|After)(?:Each|All|Class|Method|Test|Suite)?|(?:OneTime)?(?:SetUp|TearDown)|(?:Test|Class)(?:Initialize|Cleanup))$/;
const TEST_CASE_ANNOTATION = /(?:Test|Fact|Theory|TestMethod)$|^Test(?:Factory|Template|Case|CaseSource)$/;

export function hasFrameworkAnnotation(annotations: string[]): boolean {
  return annotations.some((name) => !COMPILER_ANNOTATION.test(name));
}

export function recordAnnotatedTest(
  extraction: FactExtraction,
  annotations: string[],
  name: string,
  method: Node,
): void {
  if (annotations.some((annotation) => TEST_HOOK_ANNOTATION.test(annotation))) extraction.addTest('hook', name, method);
  else if (annotations.some((annotation) => TEST_CASE_ANNOTATION.test(annotation)))
    extraction.addTest('case', name, method);
}
