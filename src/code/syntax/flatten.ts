/**
 * Copies a tree out of WASM memory, several times faster than a cursor can.
 *
 * This reads tree-sitter's private structs, so it is correct only if:
 * - web-tree-sitter is the exact version in package.json, compiled for wasm32, whose pointers are 4 bytes;
 * - each grammar has a supported ABI version, which `loadGrammar` asserts;
 * - the input is UTF-16, so that a byte offset is twice a string offset;
 * - WASM memory does not grow during the copy, which would detach the views. Nothing here calls into WASM after the
 *   views are created but for the root node's getters, which do not allocate.
 * A test compares the result with the cursor's for every grammar.
 */
import type { Language, Tree } from 'web-tree-sitter';
import { ensureCapacity } from '../../util/collections.js';
import { NodeColumns, ROOT } from './syntax-tree.js';

/** The grammar ABI versions whose layout `LanguageOffset` describes. tree-sitter itself accepts additional versions. */
export const SUPPORTED_ABI_VERSIONS = [14, 15];

/** Byte offsets in `struct TSLanguage` (tree-sitter's `lib/src/parser.h`, ABI versions 14 and 15). */
enum LanguageOffset {
  MaxAliasLength = 36,
  FieldSlices = 64,
  FieldEntries = 68,
  Metadata = 72,
  PublicSymbols = 76,
  Aliases = 84,
}
/**
 * Word offsets in `SubtreeHeapData` (`lib/src/subtree.h` of tree-sitter 0.27). The children precede it in memory, two
 * words each. A child is a pointer or, if its lowest bit is set, a `SubtreeInlineData`, whose bytes are: flags, `symbol`,
 * `parse_state` (two), `padding_columns`, `padding_rows` (the low four bits), `padding_bytes` and `size_bytes`.
 */
enum SubtreeOffset {
  PaddingBytes = 1,
  PaddingRows = 2,
  SizeBytes = 4,
  SizeRows = 5,
  ChildCount = 9,
  Symbol = 10,
  Flags = 11,
}
/** The byte offset of `SubtreeHeapData.production_id`. */
const HEAP_PRODUCTION_BYTE = 66;
/** The bit fields of both structs, after shifting out `is_inline`. Only `is_missing` differs between them. */
const VISIBLE = 1;
const NAMED = 2;
const EXTRA = 4;
const INLINE_MISSING = 16;
const HEAP_MISSING = 512;
const ERROR_SYMBOL = 0xffff;
/** The fields of a stack frame: one subtree whose children are being read. */
enum StackFrameField {
  Stop,
  Cursor,
  ChildIndex,
  Owner,
  InheritedField,
  NextByte,
  NextRow,
  Nesting,
  Width,
}
/** The traversal state that persists between batches. */
enum TraversalState {
  Top,
  Nodes,
  Errors,
  Width,
}
/**
 * The number of subtrees per batch. Subtrees are read in batches, because V8 optimizes a frequently called function
 * sooner and at lower cost than a long-running loop.
 */
const BATCH_SIZE = 512;
/**
 * The maximum nesting depth. Deeper subtrees are omitted and reported as errors, so that no recursive traversal
 * overflows the stack. `a + b + c` counts as one level.
 */
const MAX_NESTING = 1000;

/**
 * Typed array views of WASM memory, and the address of each grammar table as an index into the view used to read it.
 */
class MemoryLayout {
  readonly bytes: Uint8Array;
  readonly halfWords: Uint16Array;
  readonly words: Int32Array;
  readonly maxAliasLength: number;
  readonly fieldSlices: number;
  readonly fieldEntries: number;
  readonly metadata: number;
  readonly publicSymbols: number;
  readonly aliases: number;

  constructor(
    memory: ArrayBufferLike,
    language: Language,
    readonly errorKind: number,
  ) {
    const address = (language as unknown as number[])[0]!;
    this.bytes = new Uint8Array(memory);
    this.halfWords = new Uint16Array(memory);
    this.words = new Int32Array(memory);
    this.maxAliasLength = this.halfWords[(address + LanguageOffset.MaxAliasLength) >>> 1]!;
    this.fieldSlices = this.words[(address + LanguageOffset.FieldSlices) >>> 2]! >>> 1;
    this.fieldEntries = this.words[(address + LanguageOffset.FieldEntries) >>> 2]!;
    this.metadata = this.words[(address + LanguageOffset.Metadata) >>> 2]!;
    this.publicSymbols = this.words[(address + LanguageOffset.PublicSymbols) >>> 2]! >>> 1;
    this.aliases = this.words[(address + LanguageOffset.Aliases) >>> 2]! >>> 1;
  }
}

const traversalState = new Int32Array(TraversalState.Width);
let columns = new NodeColumns(1 << 16);
let frames: Int32Array = new Int32Array(StackFrameField.Width * BATCH_SIZE * 4);
let errors: Int32Array = new Int32Array(BATCH_SIZE * 4);

// biome-ignore format: in the order of `StackFrameField`
function saveFrame(
  top: number, stop: number, cursor: number, childIndex: number, owner: number, inheritedField: number,
  nextByte: number, nextRow: number, nesting: number,
): void {
  const stack = frames;
  stack[top + StackFrameField.Stop] = stop;
  stack[top + StackFrameField.Cursor] = cursor;
  stack[top + StackFrameField.ChildIndex] = childIndex;
  stack[top + StackFrameField.Owner] = owner;
  stack[top + StackFrameField.InheritedField] = inheritedField;
  stack[top + StackFrameField.NextByte] = nextByte;
  stack[top + StackFrameField.NextRow] = nextRow;
  stack[top + StackFrameField.Nesting] = nesting;
}

/**
 * Reads up to `BATCH_SIZE` subtrees. It avoids rarely taken branches, because taking one for the first time deoptimizes
 * the function.
 */
function readBatch(layout: MemoryLayout): void {
  const {
    bytes,
    halfWords,
    words,
    maxAliasLength,
    fieldSlices,
    fieldEntries,
    metadata,
    publicSymbols,
    aliases,
    errorKind,
  } = layout;
  const { kind, field, start, end, row, parent, after } = columns;
  const stack = frames;
  let top = traversalState[TraversalState.Top]!;
  let count = traversalState[TraversalState.Nodes]!;
  let errorCount = traversalState[TraversalState.Errors]!;

  for (let step = 0; step < BATCH_SIZE && top >= 0; step++) {
    let stop = stack[top + StackFrameField.Stop]!;
    let cursor = stack[top + StackFrameField.Cursor]!;
    let childIndex = stack[top + StackFrameField.ChildIndex]!;
    let owner = stack[top + StackFrameField.Owner]!;
    let inheritedField = stack[top + StackFrameField.InheritedField]!;
    let nextByte = stack[top + StackFrameField.NextByte]!;
    let nextRow = stack[top + StackFrameField.NextRow]!;
    let nesting = stack[top + StackFrameField.Nesting]!;
    for (; cursor !== stop && step < BATCH_SIZE; step++) {
      const siblings = words[stop + SubtreeOffset.ChildCount]!;
      const word = words[cursor]!;
      const heap = word >>> 2;
      let byte = nextByte;
      let line = nextRow;
      // The padding of a first child is that of its parent, and has already been added.
      const isPadded = cursor !== stop - 2 * siblings;
      let flags: number;
      let symbol: number;
      let isMissing: number;
      let children = 0;
      if (word & 1) {
        const packed = words[cursor + 1]!;
        flags = word >>> 1;
        symbol = (word >>> 8) & 0xff;
        isMissing = flags & INLINE_MISSING;
        if (isPadded) {
          byte += (packed >>> 16) & 0xff;
          line += (packed >>> 8) & 0xf;
        }
        nextByte = byte + (packed >>> 24);
        nextRow = line;
      } else {
        flags = words[heap + SubtreeOffset.Flags]!;
        symbol = words[heap + SubtreeOffset.Symbol]! & 0xffff;
        isMissing = flags & HEAP_MISSING;
        if (isPadded) {
          byte += words[heap + SubtreeOffset.PaddingBytes]!;
          line += words[heap + SubtreeOffset.PaddingRows]!;
        }
        nextByte = byte + words[heap + SubtreeOffset.SizeBytes]!;
        nextRow = line + words[heap + SubtreeOffset.SizeRows]!;
        children = words[heap + SubtreeOffset.ChildCount]!;
      }
      cursor += 2;

      let isVisible = flags & VISIBLE;
      let isNamed = flags & NAMED;
      let fieldId = 0;
      if (!(flags & EXTRA)) {
        const production = halfWords[stop * 2 + HEAP_PRODUCTION_BYTE / 2]!;
        fieldId = inheritedField;
        if (production !== 0) {
          const alias = halfWords[aliases + production * maxAliasLength + childIndex]!;
          if (alias !== 0) {
            symbol = alias;
            isVisible = VISIBLE;
            isNamed = bytes[metadata + alias * 3 + 1]!;
          }
          let entry = fieldEntries + 4 * halfWords[fieldSlices + production * 2]!;
          for (const last = entry + 4 * halfWords[fieldSlices + production * 2 + 1]!; entry < last; entry += 4) {
            if (bytes[entry + 2] !== childIndex || bytes[entry + 3] !== 0) continue;
            fieldId = halfWords[entry >>> 1]!;
            break;
          }
        }
        childIndex++;
      }

      let node = owner;
      const isError = symbol === ERROR_SYMBOL;
      // An anonymous token that only inherits its field, like a comma in a list, is omitted.
      const hasOwnField = siblings === 1 || fieldId !== inheritedField;
      if (isVisible && (isNamed || (fieldId !== 0 && hasOwnField))) {
        node = count++;
        kind[node] = isError ? errorKind : halfWords[publicSymbols + symbol]!;
        field[node] = fieldId;
        start[node] = byte >>> 1;
        end[node] = nextByte >>> 1;
        row[node] = line;
        parent[node] = owner;
        after[node] = count;
      }
      const isTooDeep = children > 0 && nesting === MAX_NESTING;
      errors[errorCount] = byte >>> 1;
      errorCount += isError || isMissing || isTooDeep ? 1 : 0;
      if (children === 0 || isTooDeep) continue;

      // Tail-call elimination: a hidden last child reuses its parent's frame.
      if (cursor !== stop || node !== owner) {
        saveFrame(top, stop, cursor, childIndex, owner, inheritedField, nextByte, nextRow, nesting);
        top += StackFrameField.Width;
        if (start[node]! > start[owner]!) nesting++;
      }
      stop = heap;
      cursor = heap - 2 * children;
      childIndex = 0;
      owner = node;
      inheritedField = isVisible ? 0 : fieldId;
      nextByte = byte;
      nextRow = line;
    }
    after[owner] = count;
    if (cursor === stop) top -= StackFrameField.Width;
    else saveFrame(top, stop, cursor, childIndex, owner, inheritedField, nextByte, nextRow, nesting);
  }
  traversalState[TraversalState.Top] = top;
  traversalState[TraversalState.Nodes] = count;
  traversalState[TraversalState.Errors] = errorCount;
}

/** Copies `tree` into the shared columns. Error nodes get the kind id `errorKind`. */
export function flattenTree(
  tree: Tree,
  language: Language,
  memory: ArrayBufferLike,
  errorKind: number,
): { columns: NodeColumns; errors: number[] } {
  const layout = new MemoryLayout(memory, language, errorKind);
  const { id, descendantCount, isError, typeId, startIndex, endIndex, startPosition } = tree.rootNode;
  if (descendantCount + 2 > columns.capacity) columns = new NodeColumns(descendantCount * 2);
  columns.kind[ROOT] = isError ? errorKind : typeId;
  columns.start[ROOT] = startIndex;
  columns.end[ROOT] = endIndex;
  columns.row[ROOT] = startPosition.row;
  errors[0] = startIndex;

  const word = layout.words[id >>> 2]!;
  const stop = word >>> 2;
  const children = word & 1 ? 0 : layout.words[stop + SubtreeOffset.ChildCount]!;
  frames.set([stop, stop - 2 * children, 0, ROOT, 0, startIndex * 2, startPosition.row, 0]);
  traversalState.set([0, ROOT + 1, Number(isError)]);
  while (traversalState[TraversalState.Top]! >= 0) {
    frames = ensureCapacity(frames, traversalState[TraversalState.Top]! + (BATCH_SIZE + 1) * StackFrameField.Width);
    errors = ensureCapacity(errors, traversalState[TraversalState.Errors]! + BATCH_SIZE);
    readBatch(layout);
  }
  return { columns, errors: Array.from(errors.subarray(0, traversalState[TraversalState.Errors])) };
}
