/** Recognizes system functions, and files for platforms other than Linux. */
import systemFunctionNames from './system-functions.txt';

const SYSTEM_FUNCTIONS = new Set(systemFunctionNames.split(/\s+/));
const OTHER_PLATFORM_PATH =
  /(^|[/_.-])(win|win32|win64|windows|winrt|msvc|mingw|cygwin|darwin|macos|osx|mac|ios|apple|\w*bsd|kqueue|aix|sunos|solaris|os390|zos|ibmi|haiku|hurd|qnx|vms|vxworks|fuchsia|android|wasi|emscripten|dos|os2|amiga)[/_.-]/i;

/** Whether `name` is a libc or POSIX function, including the reentrant and 64-bit variants. */
export function isSystemFunction(name: string): boolean {
  return SYSTEM_FUNCTIONS.has(name.replace(/(_r|64)$/, '')) || /^(pthread|posix|sem|epoll|sched)_/.test(name);
}

export function isForOtherPlatform(path: string): boolean {
  return OTHER_PLATFORM_PATH.test(path);
}
