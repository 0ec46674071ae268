/** The sink for warnings and progress. The CLI prints them; other frontends may collect or discard them. */
import type { Diagnostic } from './errors.js';

export interface Reporter {
  warn(problem: Diagnostic): void;
  /** Reports a status line, such as the command that is about to run. */
  note(text: string): void;
  progress(activity: string, done: number, total: number): void;
}

export const silentReporter: Reporter = { warn() {}, note() {}, progress() {} };
