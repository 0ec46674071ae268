// Records definitions, imports and calls with the type checker of TypeScript 5. See docs/benchmarks.md.
import { dirname, join, relative } from 'node:path';
import ts from 'typescript5';
import { runProducer } from './producer.mjs';

const SOURCE_EXTENSION = /\.[cm]?[jt]sx?$/;
const DEFAULT_OPTIONS = {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  jsx: ts.JsxEmit.Preserve,
};

function isFunctionValue(node) {
  if (!node) return false;
  const isWrapper = ts.isParenthesizedExpression(node) || ts.isAsExpression(node) || ts.isSatisfiesExpression(node);
  return isWrapper ? isFunctionValue(node.expression) : ts.isArrowFunction(node) || ts.isFunctionExpression(node);
}

function isFunctionAssignment(node) {
  return (
    ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken && isFunctionValue(node.right)
  );
}

/** Whether `node` declares a named function, method or class. Overload signatures are included. */
function isDefinition(node) {
  if (!node.name || ts.isComputedPropertyName(node.name)) return false;
  if (ts.isPropertyAccessExpression(node)) return isFunctionAssignment(node.parent);
  if (ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node) || ts.isPropertyAssignment(node))
    return isFunctionValue(node.initializer);
  return [
    ts.isFunctionDeclaration,
    ts.isFunctionExpression,
    ts.isClassDeclaration,
    ts.isMethodDeclaration,
    ts.isMethodSignature,
  ].some((isKind) => isKind(node));
}

function getCalleeName(node) {
  const isCall = ts.isCallExpression(node) || ts.isNewExpression(node);
  const callee = isCall ? node.expression : ts.isTaggedTemplateExpression(node) ? node.tag : undefined;
  const name = callee && ts.isPropertyAccessExpression(callee) ? callee.name : callee;
  return name && ts.isMemberName(name) ? name : undefined;
}

function getModuleSpecifier(node) {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return node.moduleSpecifier;
  if (ts.isExternalModuleReference(node)) return node.expression;
  if (ts.isImportTypeNode(node)) return node.argument.literal;
  if (!ts.isCallExpression(node)) return undefined;
  const isImport = node.expression.kind === ts.SyntaxKind.ImportKeyword || node.expression.text === 'require';
  return isImport ? node.arguments[0] : undefined;
}

/** Groups `paths` by their nearest tsconfig.json, and returns each group with its compiler options. */
function groupPathsByProject(root, paths) {
  const projects = new Map();
  for (const path of paths) {
    const configPath = ts.findConfigFile(dirname(path), (name) => name.startsWith(root) && ts.sys.fileExists(name));
    if (!projects.has(configPath)) {
      const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
      const options = configPath && ts.getParsedCommandLineOfConfigFile(configPath, {}, host)?.options;
      projects.set(configPath, { options: { ...(options ?? DEFAULT_OPTIONS), allowJs: true }, paths: [] });
    }
    projects.get(configPath).paths.push(path);
  }
  return [...projects.values()];
}

function listProjectRows({ options, paths }, root, trackedFiles) {
  const program = ts.createProgram(paths, options);
  const checker = program.getTypeChecker();
  const toRelativePath = (path) => relative(root, path).replaceAll('\\', '/');
  const isTracked = (node) => trackedFiles.has(toRelativePath(node.getSourceFile().fileName));
  const rows = [];

  function getLocation(node) {
    const source = node.getSourceFile();
    const { line } = source.getLineAndCharacterOfPosition((ts.getNameOfDeclaration(node) ?? node).getStart());
    return { file: toRelativePath(source.fileName), line: line + 1 };
  }

  function recordCall(call, name) {
    const symbol = checker.getSymbolAtLocation(name);
    const callee = symbol?.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    const declarations = callee?.declarations ?? [];
    const tracked = declarations.filter(isTracked);
    // A callee such as a parameter has a declaration, but its value is unknown.
    const isResolved = tracked.length > 0 ? tracked.some(isDefinition) : declarations.length > 0;
    // `new` may link to the class or to its constructor.
    const initializer = ts.isNewExpression(call) && checker.getResolvedSignature(call)?.declaration;
    if (initializer && tracked.length > 0 && isTracked(initializer)) tracked.push(initializer);
    rows.push({
      kind: 'call',
      ...getLocation(name),
      name: name.text,
      targets: isResolved ? tracked.map(getLocation) : null,
    });
  }

  function recordImport(specifier) {
    const source = specifier.getSourceFile();
    const mode = program.getModeForUsageLocation(source, specifier);
    const resolution = ts.resolveModuleName(
      specifier.text,
      source.fileName,
      options,
      ts.sys,
      undefined,
      undefined,
      mode,
    );
    const target = resolution.resolvedModule && toRelativePath(resolution.resolvedModule.resolvedFileName);
    if (trackedFiles.has(target)) rows.push({ kind: 'import', ...getLocation(specifier), target });
  }

  function visitNode(node) {
    const [calleeName, specifier] = [getCalleeName(node), getModuleSpecifier(node)];
    if (isDefinition(node)) rows.push({ kind: 'def', ...getLocation(node), name: node.name.text });
    if (specifier && ts.isStringLiteralLike(specifier)) recordImport(specifier);
    else if (calleeName) recordCall(node, calleeName);
    ts.forEachChild(node, visitNode);
  }

  for (const source of paths.flatMap((path) => program.getSourceFile(path) ?? [])) visitNode(source);
  return rows;
}

await runProducer('truth:typescript -- REPOSITORY OUTPUT [DIRECTORY...]', ({ root, trackedFiles, toolArguments }) => {
  const directories = toolArguments.length > 0 ? toolArguments : ['.'];
  const paths = [...trackedFiles]
    .filter((path) => SOURCE_EXTENSION.test(path))
    .map((path) => join(root, path))
    .filter((path) => directories.some((directory) => path.startsWith(join(root, directory, '/'))));
  return {
    producer: `TypeScript ${ts.version}`,
    rows: groupPathsByProject(root, paths).flatMap((project) => listProjectRows(project, root, trackedFiles)),
  };
});
