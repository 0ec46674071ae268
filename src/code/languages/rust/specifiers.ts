/**
 * Special import specifiers, passed from the extractor to module resolution. Any other specifier is a path, like
 * `crate::a::B`.
 */

/**
 * Marks `mod name;`. The enclosing inline modules and `name` follow the prefix, and `member` is the `#[path]` value.
 */
export const MODULE_PREFIX = 'mod ';
/** Marks a file as defining the macro `member`. */
export const MACRO_DEFINITION = 'macro_rules!';
/** Resolves to the file that defines the macro `member`. */
export const MACRO_USE = 'macro!';
