/** Evaluates the constant strings and paths of a configuration file from its syntax. Nothing is executed. */
import { posix } from 'node:path';
import { appendValueToGroup } from '../../../../util/collections.js';
import { NONE, type Node, ROOT } from '../../../syntax/syntax-tree.js';
import type { TypeScriptExtraction } from '../extraction.js';

/** Placeholders for the start of an absolute path, because facts must not depend on the file's location. */
export const CONFIG_DIRECTORY = '<configDir>';
export const WORKING_DIRECTORY = '<cwd>';

/** The evaluation step limit, which bounds the time spent on cyclic or exponentially expanding definitions. */
const MAX_STEPS = 50_000;
const MAX_DEPTH = 40;
const MAX_VALUE_LENGTH = 4096;
const PATH_MODULE = /['"](node:)?(path(\/posix)?|pathe|url|vite)['"]/;
const GLOBAL_PATHS = new Map([
  ['__dirname', CONFIG_DIRECTORY],
  ['import.meta.dirname', CONFIG_DIRECTORY],
  ['__filename', `${CONFIG_DIRECTORY}/config`],
  ['import.meta.filename', `${CONFIG_DIRECTORY}/config`],
  ['import.meta.url', `${CONFIG_DIRECTORY}/config`],
]);

type ArgumentValues = Map<string, string | undefined>;

/** Like `path.resolve`, but keeps `..` segments, which may refer to an ancestor of the placeholder directory. */
export function resolvePath(...parts: string[]): string {
  return parts.reduce((base, part) => (/^[</]/.test(part) ? part : `${base}/${part}`), WORKING_DIRECTORY);
}

function getParentPath(path: string): string {
  return /(^|\/)(\.{0,2}|<\w+>)$/.test(path) ? `${path}/..` : posix.dirname(path);
}

function callPathFunction(name: string, values: string[]): string | undefined {
  if (name === 'resolve') return resolvePath(...values);
  if (name === 'join') return values.join('/');
  if (name === 'dirname' && values.length === 1) return getParentPath(values[0]!);
  return name === 'fileURLToPath' || name === 'normalizePath' ? values[0] : undefined;
}

export class ConstantEvaluator {
  /** For each name, every declaration, import or assignment in the file that binds it. */
  readonly #bindings = new Map<string, Node[]>();
  #stepCount = 0;

  constructor(private readonly extraction: TypeScriptExtraction) {
    const { tree } = extraction;
    for (let node = ROOT; node < tree.getSubtreeEnd(ROOT); node++) {
      const kind = tree.kind(node);
      const isDeclared =
        kind === 'identifier' &&
        /^(name|left)$/.test(tree.fieldName(node)) &&
        tree.kind(tree.parent(node)) !== 'binary_expression';
      const isImported =
        kind === 'identifier' && /^(import_clause|namespace_import)$/.test(tree.kind(tree.parent(node)));
      if (isDeclared || isImported || kind === 'shorthand_property_identifier_pattern')
        appendValueToGroup(this.#bindings, tree.text(node), tree.parent(node));
    }
  }

  /** Resolves `node` to its initializer, repeatedly, while it is a name that is bound exactly once. */
  dereference(node: Node): Node {
    const { tree } = this.extraction;
    let value = this.extraction.unwrap(node);
    while (/^(shorthand_property_)?identifier$/.test(tree.kind(value)) && this.takeStep()) {
      const binding = this.#findBinding(tree.text(value));
      if (tree.kind(binding) === 'function_declaration') return binding;
      if (tree.kind(binding) !== 'variable_declarator') break;
      value = this.extraction.unwrap(tree.field(binding, 'value'));
    }
    return value;
  }

  /** Counts one evaluation step. Returns false once `MAX_STEPS` is reached, or if `depth` exceeds `MAX_DEPTH`. */
  takeStep(depth = 0): boolean {
    return depth <= MAX_DEPTH && this.#stepCount++ < MAX_STEPS;
  }

  /**
   * Returns the value of `expression`, or undefined if it is not a constant. `args` are the arguments of the helper
   * function being evaluated.
   */
  evaluate(expression: Node, args: ArgumentValues = new Map(), depth = 0): string | undefined {
    const { tree } = this.extraction;
    if (!this.takeStep(depth)) return undefined;
    const rawText = tree.text(this.extraction.unwrap(expression));
    if (args.has(rawText)) return args.get(rawText);
    const node = this.dereference(expression);
    const evaluateOperands = (nodes: Node[]) => {
      const values = nodes.map((operand) => this.evaluate(operand, args, depth + 1));
      return values.every((value): value is string => value !== undefined && value.length <= MAX_VALUE_LENGTH)
        ? values
        : undefined;
    };
    const argumentNodes = tree.children(tree.field(node, 'arguments'));
    switch (tree.kind(node)) {
      case 'string':
        return tree.text(node).slice(1, -1).replace(/\\(.)/g, '$1');
      case 'string_fragment':
        return tree.text(node);
      case 'template_string':
      case 'template_substitution':
        return evaluateOperands(tree.children(node))?.join('');
      case 'binary_expression':
        if (tree.text(tree.field(node, 'operator')) !== '+') return undefined;
        return evaluateOperands([tree.field(node, 'left'), tree.field(node, 'right')])?.join('');
      case 'new_expression': {
        const [path, base] =
          (tree.text(tree.field(node, 'constructor')) === 'URL' && evaluateOperands(argumentNodes)) || [];
        return base === undefined ? undefined : resolvePath(getParentPath(base), path!);
      }
      case 'call_expression': {
        const values = evaluateOperands(argumentNodes);
        return values && this.#evaluateCall(tree.field(node, 'function'), values, depth + 1);
      }
      default:
        if (tree.text(tree.field(node, 'property')) === 'pathname') return evaluateOperands([tree.first(node)])?.[0];
        return GLOBAL_PATHS.get(tree.text(node));
    }
  }

  #evaluateCall(callee: Node, values: string[], depth: number): string | undefined {
    const { tree } = this.extraction;
    const name = tree.text(callee);
    if (name === 'process.cwd') return WORKING_DIRECTORY;
    if (name === 'require.resolve') return values[0]?.startsWith('.') ? `${CONFIG_DIRECTORY}/${values[0]}` : values[0];
    const helper = this.dereference(callee);
    const body = tree.field(helper, 'body');
    if (body === NONE) {
      const segments = name.split('.');
      return this.#isFromPathModule(segments[0]!) ? callPathFunction(segments.at(-1)!, values) : undefined;
    }
    const parameters = tree.field(helper, 'parameters')
      ? tree.children(tree.field(helper, 'parameters'))
      : [tree.field(helper, 'parameter')];
    const args: ArgumentValues = new Map(
      parameters.map((parameter, index) => {
        const [, rest, parameterName = ''] = /^(\.\.\.)?([\w$]+)/.exec(tree.text(parameter)) ?? [];
        return rest ? [rest + parameterName, values.slice(index).join('/')] : [parameterName, values[index]];
      }),
    );
    if (tree.kind(body) !== 'statement_block') return this.evaluate(body, args, depth);
    const statement = tree.first(body);
    return tree.kind(statement) === 'return_statement' ? this.evaluate(tree.first(statement), args, depth) : undefined;
  }

  #isFromPathModule(name: string): boolean {
    const { tree } = this.extraction;
    if (name.startsWith('require(')) return PATH_MODULE.test(name);
    let declaration = this.#findBinding(name);
    while (declaration !== NONE && !/^(import_statement|variable_declarator)$/.test(tree.kind(declaration)))
      declaration = tree.parent(declaration);
    return PATH_MODULE.test(tree.text(declaration));
  }

  #findBinding(name: string): Node {
    const bindings = this.#bindings.get(name);
    return bindings?.length === 1 ? bindings[0]! : NONE;
  }
}
