/** The diagnostic type that every error, warning and finding extends, and the errors that carry diagnostics. */

/** The library exports this type as `Problem`. */
export interface Diagnostic {
  message: string;
  file?: string;
  /** The 1-based line number in `file`. */
  line?: number;
  /** The suggested fix. */
  remedy?: string;
}

/** A diagnostic that a rule reports. */
export interface RuleDiagnostic<Rule = string> extends Diagnostic {
  rule: Rule;
  /** True if the diagnostic is reported as a warning even where the severity of `rule` is `error`. */
  advisory?: boolean;
}

export function formatDiagnostic({ file, line, message, remedy }: Diagnostic): string {
  const location = file ? `${file}${line ? `:${line}` : ''}: ` : '';
  return `${location}${message}${remedy ? `\n  ${remedy}` : ''}`;
}

/** Exit code 2: the command could not run because of invalid usage, config or input, or an I/O error. */
export class Failure extends Error {
  readonly exitCode: 1 | 2 = 2;
  readonly problems: Diagnostic[];
  /** Extra fields for `--json`, such as the candidates of an ambiguous name. */
  readonly details: Record<string, unknown>;

  constructor(problems: Diagnostic | Diagnostic[], details: Record<string, unknown> = {}) {
    const all = [problems].flat();
    super(all.map(formatDiagnostic).join('\n'));
    this.problems = all;
    this.details = details;
  }
}

/** Exit code 1: the command ran, and the request was refused, not found or ambiguous. */
export class Refusal extends Failure {
  override readonly exitCode = 1;
}

export function getErrorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

const OPERATIONS: Record<string, string> = {
  scandir: 'list',
  mkdir: 'create',
  unlink: 'delete',
  rmdir: 'delete',
  lstat: 'access',
  stat: 'access',
  realpath: 'resolve',
  spawn: 'run',
  spawnSync: 'run',
};

/** A system error becomes a `Failure` that names the operation and the path, and keeps `code`, `syscall` and `path`. */
export function convertSystemError(error: unknown): unknown {
  if (!(error instanceof Error && 'syscall' in error) || error instanceof Failure) return error;
  const { code, errno, syscall, path } = error as NodeJS.ErrnoException;
  const name = syscall!.split(' ')[0]!;
  const description = process.getBuiltinModule('node:util').getSystemErrorMap().get(errno!)?.[1] ?? error.message;
  const message = `Cannot ${OPERATIONS[name] ?? name} ${path ? 'this path' : 'a file or stream'}: ${description} (${code}).`;
  return Object.assign(new Failure({ file: path, message }), { code, errno, syscall, path });
}

/** Runs optional I/O, such as a cache access. Returns undefined if `operation` throws a system error. */
export function ignoreIoErrors<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (getErrorCode(error) === undefined) throw error;
    return undefined;
  }
}
