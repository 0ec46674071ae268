// Preloaded into ctx to inject write failures. Starting at write number FAIL_AT in .metaproject, writes are partial and
// fail with FAULT: an error code, or `kill`.
const fs = require('node:fs');

const { FAULT, FAIL_AT } = process.env;
const REASONS = { ENOSPC: 'no space left on device', EROFS: 'read-only file system' };
const { writeFileSync, writevSync } = fs;
const shortWrites = new Set();
let writes = 0;

fs.writeFileSync = (path, content, ...rest) => {
  // A descriptor is passed to complete a short `writevSync`.
  const isInProject = shortWrites.has(path) || `${path}`.includes('.metaproject');
  if (!isInProject || ++writes < Number(FAIL_AT)) return writeFileSync(path, content, ...rest);
  if (FAULT !== 'EROFS') writeFileSync(path, content.slice(0, content.length / 2), ...rest);
  if (FAULT === 'kill') process.kill(process.pid, 'SIGKILL');
  throw Object.assign(new Error(`${FAULT}: ${REASONS[FAULT]}, write`), { code: FAULT, syscall: 'write' });
};
fs.writevSync = (descriptor, parts) => {
  if (++writes < Number(FAIL_AT)) return writevSync(descriptor, parts);
  shortWrites.add(descriptor);
  const written = writevSync(descriptor, [parts[0].subarray(0, 10)]);
  if (FAULT === 'kill') process.kill(process.pid, 'SIGKILL');
  return written;
};
fs.writev = (descriptor, parts, done) => done(null, fs.writevSync(descriptor, parts));
require('node:module').syncBuiltinESMExports();
