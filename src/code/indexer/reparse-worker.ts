/** The worker thread of `recoverFacts`. */
import { workerData } from 'node:worker_threads';
import { detectLanguage } from '../languages/registry.js';
import type { ReparseRequest } from './fact-recovery.js';
import { createQueue, drainQueue, type ParseResult } from './parse-queue.js';

const { jobs, port, resultCount }: ReparseRequest = workerData;

async function parseJob({ key, path, bytes }: ReparseRequest['jobs'][number]): Promise<ParseResult> {
  const source = bytes ?? Buffer.from((await detectLanguage(path)!.loadLinkRules()).default.stubs);
  const [result] = await drainQueue(createQueue([{ key, path, bytes: source, isLowVolume: false }]));
  return result!;
}

async function parseJobs(): Promise<void> {
  for (const job of jobs) {
    port.postMessage(await parseJob(job).catch((error) => ({ error: String(error) })));
    Atomics.add(resultCount, 0, 1);
    Atomics.notify(resultCount, 0);
  }
}

void parseJobs();
