/** Handles macros such as `cfg_net! { … }`, which apply one `cfg` condition to all the items that they wrap. */
import { DefinitionFlag } from '../../facts/facts.js';
import type { Node, SyntaxTree } from '../../syntax/syntax-tree.js';
import { type ItemAttributes, readAttributes } from './attributes.js';
import { findCfgWrappers } from './macro-text.js';

/** Matches the names of macros that conventionally wrap items that are disabled on Linux with all features enabled. */
const INACTIVE_CFG_MACRO = /^cfg_(windows|not_(?!\w*(wasi|wasm|windows|loom|miri|docs)))/;

export class CfgMacros {
  readonly #wrappers: { start: number; end: number; isInactive: boolean }[];

  constructor(
    private readonly tree: SyntaxTree,
    text: string,
  ) {
    const wrappers = /\bcfg_(?!if!)\w+!/.test(text) ? findCfgWrappers(text) : [];
    this.#wrappers = wrappers.map(({ name, start, end }) => ({
      start,
      end,
      isInactive: INACTIVE_CFG_MACRO.test(name),
    }));
  }

  /** Returns the attributes of `item`, including the conditions of enclosing macros. Must be called in source order. */
  getAttributes(item: Node): ItemAttributes {
    const { tree } = this;
    const attributes = readAttributes(tree, item);
    for (const wrapper of this.#wrappers) {
      if (tree.start(item) < wrapper.start || tree.start(item) >= wrapper.end) continue;
      // The macro is replaced with spaces, so its attributes are parsed as attributes of its first item.
      if (attributes.disablingAttribute && tree.start(attributes.disablingAttribute) < wrapper.start)
        wrapper.isInactive = true;
      if (!wrapper.isInactive) continue;
      attributes.isInactive = true;
      attributes.flags |= DefinitionFlag.Fallback | DefinitionFlag.ExternallyInvoked;
    }
    return attributes;
  }
}
