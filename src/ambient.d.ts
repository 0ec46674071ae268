// Constants and module types that the bundler provides: see .config/constants.mjs and .config/assets.mjs.

declare const CTX_VERSION: string;
/** A digest of ctx's own source: cached data is read only by the build that wrote it. */
declare const CTX_BUILD: string;
declare const CTX_DIST_URL: string;

declare module '*.hbs' {
  export default function renderTemplate(data: object): string;
}

declare module '*.schema.json?validator' {
  const validate: import('ajv').ValidateFunction;
  export default validate;
}

declare module '*.txt' {
  const text: string;
  export default text;
}

declare module '*.md' {
  const text: string;
  export default text;
}

/** Node's type definitions omit WebAssembly, which is declared in the DOM library. */
declare namespace WebAssembly {
  class Module {
    constructor(bytes: Uint8Array);
  }
  class Instance {
    constructor(module: Module, imports: object);
  }
}
