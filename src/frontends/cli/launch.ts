#!/usr/bin/env node
/** The entry point of the `ctx` executable and of its parser worker threads. */
import { isMainThread } from 'node:worker_threads';
import { runEntryWithBytecodeCache } from '../../platform/runtime/bytecode-cache.js';

runEntryWithBytecodeCache(__dirname, isMainThread ? './main.js' : './parse-worker.js');
