/** The extraction state for one TypeScript or JavaScript file. */
import { getFileDocSummary } from '../../facts/doc-comments.js';
import { FactExtraction } from '../../facts/extraction.js';
import { DefinitionFlag, type ImportKind, type NameTable } from '../../facts/facts.js';
import type { ScopeVariable } from '../../facts/scopes.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { getScriptExtension } from './components/formats.js';
import { createPlaceholder, IMPORT_TYPE, restoreOriginalCase } from './grammar-workarounds.js';

/** The export name for `module.exports = …` and `export = …`. */
export const EXPORT_ASSIGNMENT = 'export=';
/** The member name for an index signature. */
export const INDEX_SIGNATURE = '[]';
/** The member name for a call signature. */
export const CALL_SIGNATURE = '()';

const WRAPPER_KINDS = new Set([
  'parenthesized_expression',
  'as_expression',
  'satisfies_expression',
  'non_null_expression',
]);
const MEMBER_BREAK = /([\w'"\])}>])[ \t]*\n(?=\s*(?:readonly )?[\w$'"[\]-]+\??[:(<])/g;
const FUNCTION_KINDS = new Set(['arrow_function', 'function_expression', 'generator_function']);

/** The value of `this`. `fields` collects the `this.name = …` assignments. */
export interface ThisBinding {
  value: Term;
  base?: Term;
  fields?: Map<string, { variable: ScopeVariable; assignment: Node; isDeclared: boolean }>;
}

export const NO_RECEIVER: ThisBinding = { value: UNKNOWN };

export class TypeScriptExtraction extends FactExtraction {
  override exports: NameTable = { owner: -1, names: new Map(), wildcards: [] };
  receiver = NO_RECEIVER;
  /** The return values of the current function, and its expected return type. */
  returnValues: Term[] = [];
  expectedReturn = UNKNOWN;
  /** The definition that each variable is bound to, so that members can be assigned to it. */
  readonly definitionsByVariable = new Map<ScopeVariable, number>();
  /** For each variable definition, the variable that collects its assigned values. */
  readonly variablesByDefinition = new Map<number, ScopeVariable>();
  /** The definitions created by member assignments, keyed by parent definition and member name. */
  readonly assignedMembers = new Map<string, number>();
  /** The function declarations of each block. A function that is used before its declaration is defined at that use. */
  readonly functionsByBlock = new Map<Node, Map<string, Node>>();
  readonly hoistedDefinitions = new Map<Node, number>();
  /** For each constructor function, the receiver that it shares with its prototype's methods. */
  readonly instanceReceivers = new Map<number, ThisBinding>();
  readonly exportedNames = new Set<string>();
  /** The definition assigned to `module.exports`. */
  moduleExportsDefinition: number | undefined;
  selfModule = UNKNOWN;
  readonly usesCreateRequire = this.file.text.includes('createRequire');
  /** The variables that are initialized by a call of `createRequire`. */
  readonly requireVariables = new Set<ScopeVariable>();
  /** The result term of each call that may be a type guard. */
  readonly guardCalls = new Map<Node, Term>();
  /** The original text of each import type that a grammar workaround replaced. */
  readonly #originalsByPlaceholder = new Map<string, string>();

  /** Maps an object literal to the receiver of its functions, if `this` is not the object itself. */
  readonly objectReceivers = new Map<Node, ThisBinding>();
  readonly isTypeScript = !/^\.[cm]?jsx?$/.test(getScriptExtension(this.file.extension, this.file.text));

  override run(): void {
    if (this.tree.source !== this.file.text) this.#undoRepairs();
    super.run();
    for (const definition of this.definitions) {
      if (
        definition.parent < 0 &&
        !(definition.flags & DefinitionFlag.Local) &&
        this.exportedNames.has(definition.name)
      )
        definition.flags |= DefinitionFlag.Public;
    }
    const { tree } = this;
    this.docSummary = getFileDocSummary(
      tree,
      (statement) =>
        tree.kind(statement) === 'import_statement' ||
        /^['"]|\brequire\(|^export (\*|\{)/.test(tree.source.slice(tree.start(statement), tree.start(statement) + 80)),
    );
  }

  /** Like `addImport`, for an import that has no syntax node. */
  addImportAtOffset(specifier: string, offset: number, kind: ImportKind): Term {
    return this.terms.import(this.imports.push({ specifier, kind, line: this.tree.getLineNumber(offset) }) - 1);
  }

  #undoRepairs(): void {
    for (const { 0: call, 1: specifier, index } of this.file.text.matchAll(IMPORT_TYPE)) {
      const name = createPlaceholder(call, index);
      if (!this.tree.source.startsWith(name, index)) continue;
      this.scopes.bind(name, this.addImportAtOffset(specifier!, index, 'type'));
      this.#originalsByPlaceholder.set(name, call);
    }
    this.tree.source = restoreOriginalCase(this.tree.source, this.file.text);
  }

  /**
   * Inserts `;` between object type members that are separated only by a line break, because a signature is a single
   * line.
   */
  override getHeaderText(node: Node, until?: Node, from?: Node): string {
    const parsed = super.getHeaderText(node, until, from);
    const text =
      this.#originalsByPlaceholder.size > 0
        ? parsed.replace(/\$\d+_+/g, (name) => this.#originalsByPlaceholder.get(name) ?? name)
        : parsed;
    return text.includes('\n') ? text.replace(MEMBER_BREAK, '$1;').replace(/([:=(<]\s*)\|/g, '$1') : text;
  }

  runWithReceiver<T>(receiver: ThisBinding, visit: () => T): T {
    const outer = this.receiver;
    this.receiver = receiver;
    const result = visit();
    this.receiver = outer;
    return result;
  }

  /** Binds the name of `definition` in `scope`. */
  bindDefinition(definition: number, scope = this.scopes.current): void {
    const { name } = this.definitions[definition]!;
    this.scopes.bind(name, this.terms.definition(definition), scope);
    this.definitionsByVariable.set(this.scopes.getOrDeclare(name, scope), definition);
  }

  findVariable(name: string): ScopeVariable | undefined {
    return this.scopes.findLocal(name) ?? this.scopes.moduleScope.variables?.get(name);
  }

  findDefinitionByName(name: string): number | undefined {
    return this.definitionsByVariable.get(this.findVariable(name)!);
  }

  /** Returns the expression inside any parentheses and type assertions. */
  unwrap(node: Node): Node {
    let inner = node;
    while (WRAPPER_KINDS.has(this.tree.kind(inner))) inner = this.tree.first(inner);
    return inner;
  }

  isFunction(node: Node): boolean {
    return FUNCTION_KINDS.has(this.tree.kind(node));
  }

  /** Returns the content of a string literal, or undefined for any other node. */
  getStringValue(node: Node): string | undefined {
    const kind = this.tree.kind(node);
    const isConstant =
      kind === 'string' ||
      (kind === 'template_string' && this.tree.childOfKind(node, 'template_substitution') === NONE);
    return isConstant ? this.tree.text(node).slice(1, -1) : undefined;
  }

  /** Returns a property's name without quotes. */
  getPropertyName(node: Node): string {
    return this.getStringValue(node) ?? this.tree.text(node).replace(/\s+/g, '');
  }

  /** Returns the `export` or `declare` statement around `declaration`, to which its doc comment is attached. */
  getEnclosingStatement(declaration: Node): Node {
    let statement = declaration;
    while (/^(export_statement|ambient_declaration)$/.test(this.tree.kind(this.tree.parent(statement))))
      statement = this.tree.parent(statement);
    return statement;
  }
}
