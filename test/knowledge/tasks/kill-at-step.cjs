// Preloaded into ctx to kill the process at file operation number KILL_AT in the tasks directory. An interrupted write
// stores half of its data.
const fs = require('node:fs');

let steps = Number(process.env.KILL_AT);
const descriptors = new Set();
const isWatched = (target) => descriptors.has(target) || /\.metaproject[\\/]tasks/.test(`${target}`);

for (const name of [
  'mkdir',
  'rmdir',
  'mkdirSync',
  'openSync',
  'writevSync',
  'writeFileSync',
  'fsyncSync',
  'closeSync',
  'renameSync',
  'rmSync',
]) {
  const original = fs[name];
  fs[name] = (target, ...rest) => {
    if (!isWatched(target) || (name === 'openSync' && rest[0] !== 'wx')) return original(target, ...rest);
    if (--steps === 0) {
      if (name.startsWith('write')) {
        const bytes = Buffer.concat([rest[0]].flat());
        fs.writeSync(target, bytes.subarray(0, bytes.length / 2));
      }
      process.kill(process.pid, 'SIGKILL');
    }
    const result = original(target, ...rest);
    if (name === 'openSync') descriptors.add(result);
    if (name === 'closeSync') descriptors.delete(target);
    return result;
  };
}
require('node:module').syncBuiltinESMExports();
