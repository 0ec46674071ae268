/** The result type of the usage searches: stored, omitted and structural. */
import type { ReferenceLink } from '../graph/links.js';
import type { Definition } from '../graph/source-file.js';

/** A link that reaches `definition`, directly or by dynamic dispatch. */
export interface DefinitionUsage {
  link: ReferenceLink;
  definition: Definition;
  /** The base-type member that the link targets, if `definition` is reached only by dynamic dispatch. */
  through?: Definition;
}
