/** A worker thread that drains parse queues, and posts one batch of results per queue. */
import { parentPort, workerData } from 'node:worker_threads';
import { enableV8Tuning, tuneV8ForParsing } from '../../platform/runtime/v8-flags.js';
import { drainQueue, type ParseQueue } from './parse-queue.js';

// V8 tuning is deferred until the thread has started, because startup takes twice as long once any V8 flag has changed.
if (workerData.ownsV8Flags) enableV8Tuning();
tuneV8ForParsing(Number.POSITIVE_INFINITY);

async function processQueue(queue: ParseQueue): Promise<void> {
  const results = await drainQueue(queue, { isParseOnly: workerData.isParseOnly });
  const trees = results.flatMap((result) => ('columns' in result ? result.columns : []));
  if (results.length > 0) parentPort!.postMessage(results, trees);
}

// Queues are processed sequentially. Otherwise the thread would claim a file from each while its first extractor loads.
let pendingWork = Promise.resolve();
parentPort!.on('message', (queue: ParseQueue) => {
  pendingWork = pendingWork.then(() => processQueue(queue));
});
