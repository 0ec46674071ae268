import { test } from 'vitest';
import { expectCalls } from '../../../support/graph.js';

test('wrapper macros, `cfg_attr` paths and nested glob imports resolve to the Linux definition', () =>
  expectCalls({
    'src/lib.rs': `mod sys;
      fn run() { sys::select(); } // select → src/sys/unix/epoll.rs#select`,
    'src/sys/mod.rs': `
      #[cfg(unix)]
      cfg_poll! { mod unix; pub use self::unix::*; }
      #[cfg(windows)]
      cfg_poll! { mod windows; pub use self::windows::*; }
      cfg_not_poll! { mod shell; pub use self::shell::*; }`,
    'src/sys/unix/mod.rs': `
      cfg_poll! {
        #[cfg_attr(any(
          target_os = "linux",
        ), path = "epoll.rs")]
        #[cfg_attr(target_os = "macos", path = "kqueue.rs")]
        mod selector;
        pub use self::selector::*;
      }`,
    ...Object.fromEntries(
      ['unix/epoll', 'unix/kqueue', 'windows', 'shell'].map((name) => [`src/sys/${name}.rs`, 'pub fn select() {}']),
    ),
  }));
