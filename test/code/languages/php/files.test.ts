import { expect, test } from 'vitest';
import { extractFileFacts } from '../../../support/facts.js';
import { expectCalls, listDefinitions, listImports } from '../../../support/graph.js';

test('use declarations and included files', async () => {
  const imports = await listImports({
    'src/Mail/Mailer.php': '<?php namespace App\\Mail; class Mailer {}',
    'src/Mail/Other.php': '<?php namespace App\\Mail; class Other {}',
    'config.php': '<?php',
    'bin/setup.php': '<?php',
    'bin/run.php': String.raw`
      <?php
      use App\Mail\Mailer;
      use Symfony\Component\Console\Application;
      require __DIR__ . '/../vendor/autoload.php';
      require_once dirname(__DIR__) . '/config.php';
      function later() { include 'setup.php'; }
    `,
  });
  expect(imports).toEqual([
    'bin/run.php -> src/Mail/Mailer.php',
    'bin/run.php -> config.php',
    'bin/run.php -> bin/setup.php (lazy)',
  ]);
});

test('PSR-4 selects between two classes with the same name', () =>
  expectCalls({
    'composer.json': JSON.stringify({ autoload: { 'psr-4': { 'App\\': 'src/' } } }),
    'legacy/Mailer.php': '<?php namespace App; class Mailer {}',
    'src/Mailer.php': '<?php namespace App; class Mailer {}',
    'legacy/run.php': '<?php new App\\Mailer(); // Mailer → src/Mailer.php#Mailer',
  }));

test('definitions, without bodies or initial values', async () => {
  const definitions = await listDefinitions({
    'a.php': `
      <?php
      const LIMIT = 3;
      define('DEBUG', true);
      #[Entity]
      final class Pool extends Base {
        public const SIZE = 1;
        protected static ?int $count = 0;
        public function __construct(private Clock $clock, int $size = 3) {}
        private function größe(): int { return 1; }
      }
      enum Suit: string { case Hearts = 'h'; }
    `,
  });
  expect(definitions).toMatchInlineSnapshot(`
    [
      "+variable LIMIT: const LIMIT",
      "+variable DEBUG: const DEBUG",
      "+class Pool: final class Pool extends Base",
      "+field Pool.SIZE: const SIZE",
      "+field Pool.$count: protected static ?int $count",
      "+constructor Pool.__construct: function __construct(private Clock $clock, int $size = …)",
      "field Pool.$clock: private Clock $clock",
      "method Pool.größe: private function größe(): int",
      "+enum Suit: enum Suit: string",
      "+variant Suit.Hearts: case Hearts",
    ]
  `);
});

test('doc summaries come from docblocks, not from a license header', async () => {
  const { docSummary, definitions } = await extractFileFacts(
    'a.php',
    `
      <?php
      /* Copyright someone. */

      /** Sends mail. */

      namespace App;
      /**
       * Retries a send.
       * @param int $times
       */
      function retry($times) {}
    `,
  );
  expect([docSummary, definitions[0].docSummary]).toEqual(['Sends mail.', 'Retries a send.']);
});

test('test cases of PHPUnit and Pest are detected', async () => {
  const { tests } = await extractFileFacts(
    'MailerTest.php',
    `
      <?php
      class MailerTest extends TestCase {
        protected function setUp(): void {}
        public function testSends() {}
        /** @test */
        public function retries() {}
        #[Test] public function waits() {}
        private function testHelper() {}
      }
      describe('mail', function () { it('queues', fn () => 1); });
    `,
  );
  expect(tests.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    'hook setUp',
    'case testSends',
    'case retries',
    'case waits',
    'suite mail',
    'case queues',
  ]);
});

test('function metrics are computed', async () => {
  const code = '<?php function f($a, $b) { foreach ($a as $c) { if ($c && $b) {} elseif ($b) {} else {} } }';
  const { functions } = await extractFileFacts('a.php', code);
  expect(functions).toMatchObject([{ parameters: 2, cyclomatic: 5, nesting: 2 }]);
});
