// A stub for optional packages that would otherwise be required at run time from an enclosing node_modules:
// supports-color, and esprima through js-yaml. ctx supplies its own YAML engine to gray-matter.
function throwMissingEngine() {
  throw new Error('gray-matter was called without a YAML engine.');
}

module.exports = { safeLoad: throwMissingEngine, safeDump: throwMissingEngine };
