import { expect, test } from 'vitest';
import { expectCalls, listDefinitions, listImports } from '../../../support/graph.js';
import { createSandbox } from '../../../support/sandbox.js';

const LIBRARY = {
  'include/pay/pay.h': `
    #ifndef PAY_H
    #define PAY_H
    #ifdef __cplusplus
    extern "C" {
    #endif
    typedef struct card card;
    typedef struct { int (*send)(card *); } gateway;
    PAY_API int charge(card *, int new) PAY_NONNULL(1);
    int now(void);
    int say(const char *format, ...);
    #define CHARGE_ONE(c) charge((c), 1) // charge → src/pay.c#charge
    #ifdef __cplusplus
    }
    #endif
    #endif`,
  'src/pay.c': `
    #include <pay/pay.h>
    struct card { gateway *via; };
    static int check(card *c);
    int charge(card *c, int cents) {
      check(c); // check → check as static int check(card *c)
      (*c->via->send)(c); // send → include/pay/pay.h#gateway.send
      return now(); // now → src/unix/clock.c#now
    }
    static int check(card *c) { return 0; }
    int say(const char *format, ...) { return 0; }`,
  'src/unix/clock.c': '#include "pay/pay.h"\nint now(void) { return 1; }',
  'src/win/clock.c': '#include "pay/pay.h"\nint now(void) { return 2; }\nint strnlen(char *s, int n) { return 0; }',
  'src/win/timer.c': '#include "pay/pay.h"\nint tick(void) { return now(); } // now → src/win/clock.c#now',
};

test('calls resolve through prototypes, macros and function pointers', () =>
  expectCalls({
    ...LIBRARY,
    'tests/stub.c': 'int say(const char *format, ...) { return 1; }',
    'app/main.c': `
      #include <string.h>
      #include "pay/pay.h"
      int main(void) {
        card *c = va_arg(list, struct card *);
        CHARGE_ONE(c); // CHARGE_ONE → include/pay/pay.h#CHARGE_ONE
        each_card(c, all) { charge(c, 2); } // charge → src/pay.c#charge
        say("%d", 1); // say → src/pay.c#say
        check(c); // check → nothing
        strnlen("a", 1); // strnlen → nothing
      }`,
  }));

test('a name resolves to the definition, and callers on other platforms are uncertain dependents', async () => {
  const { project } = createSandbox(LIBRARY);
  const { will, might } = await project.impact({ targets: ['src/win/clock.c#now'] });
  expect(will.map(({ id }) => id)).toEqual(['src/win/timer.c#tick']);
  expect(might.map(({ id }) => id)).toContain('src/pay.c#charge');
  expect((await project.impact({ targets: ['charge'] })).will.map(({ id }) => id)).toContain(
    'include/pay/pay.h#CHARGE_ONE',
  );
});

test('includes resolve relative to the file, then by path suffix', async () => {
  const imports = await listImports({
    'a/main.c': '#include "util.h"\n#include <lib/api.h>\n#include <time.h>\n#if 0\n#include "old.h"\n#endif',
    'a/util.h': '',
    'a/old.h': '',
    'b/util.h': '',
    'include/lib/api.h': '',
    'compat/time.h': '',
  });
  expect(imports).toEqual(['a/main.c -> a/util.h', 'a/main.c -> include/lib/api.h']);
});

test('definitions are extracted despite macros and conditional compilation', async () => {
  const source = `
    #define LIMIT 3
    #define TWICE(x) \\
      ((x) * 2)
    DECLARE_LIST(cards)
    enum state { STATES(AS_ENUM) DONE };
    PUBLIC(char *) name(int id UNUSED) { return 0; }
    #ifdef _WIN32
    static int WINAPI start(void *handle) {
    #else
    static int start(int fd) {
    #endif
      return 0;
    }
    int old(a) int a; { return a; }
    int table[2] = { 1, 2 };`;
  for (const text of [source, source.replaceAll('\n', '\r\n')]) {
    expect(await listDefinitions({ 'a.c': text })).toEqual([
      'variable LIMIT: #define LIMIT',
      'macro TWICE: #define TWICE(x)',
      'enum state: enum state',
      'variant state.DONE: DONE',
      '+function name: char * name(int id)',
      'function start: static int start(int fd)',
      '+function old: int old(a)',
      '+variable table: int table[2]',
    ]);
  }
});

test('a file with `main` in a test directory is a test', async () => {
  const { project } = createSandbox({
    ...LIBRARY,
    'tests/pay.c': '#include "pay/pay.h"\nint main(void) { return charge(0, 1); }',
    'app/main.c': '#include "pay/pay.h"\nint main(void) { return charge(0, 1); }',
  });
  expect((await project.tests({ targets: ['src/pay.c'] })).tests.map(({ file }) => file)).toEqual(['tests/pay.c']);
});
