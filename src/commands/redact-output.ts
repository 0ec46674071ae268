/** Redacts secrets from a command's errors, warnings and notes. `execute` redacts its result. */

import { redactValues } from '../scan/redact-values.js';
import { redactSecrets } from '../scan/secrets.js';
import { Failure } from '../util/errors.js';
import type { Reporter } from '../util/reporter.js';

export function createRedactingReporter(reporter: Reporter): Reporter {
  return {
    warn: (problem) => reporter.warn(redactValues(problem)),
    note: (text) => reporter.note(redactSecrets(text)),
    progress: (activity, done, total) => reporter.progress(activity, done, total),
  };
}

/** Redacts secrets from `error` in place, to preserve its class. */
export function redactError(error: unknown): unknown {
  if (!(error instanceof Error)) return redactValues(error);
  const { message, stack } = error;
  const fields = error instanceof Failure && { problems: error.problems, details: error.details };
  return Object.assign(error, redactValues({ message, stack, ...fields }));
}
