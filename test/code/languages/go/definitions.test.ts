import { expect, test } from 'vitest';
import { listDefinitions } from '../../../support/graph.js';
import { createSandbox } from '../../../support/sandbox.js';

test('signatures omit bodies and initializers', async () => {
  const definitions = await listDefinitions({
    'a.go': `
      package a
      type Level int
      const (
        Low Level = iota
        High
      )
      var limit, _ = 3, 4
      type Store[K comparable] struct {
        Name string \`json:"name"\`
        keys []K
      }
      type Reader interface { Read(p []byte) (int, error) }
      func (s *Store[K]) Put(key K) error { return nil }
      func größe(parts ...int) {}
    `,
  });
  expect(definitions).toEqual([
    '+type Level: type Level int',
    '+variable Low: const Low Level',
    '+variable High: const High Level',
    'variable limit: var limit',
    '+struct Store: type Store[K comparable] struct',
    '+field Store.Name: Name string',
    'field Store.keys: keys []K',
    '+interface Reader: type Reader interface',
    '+method Reader.Read: Read(p []byte) (int, error)',
    '+method Store.Put: func (s *Store[K]) Put(key K) error',
    'function größe: func größe(parts ...int)',
  ]);
});

test('test cases of go test, testify and Ginkgo are detected', async () => {
  const { project } = createSandbox({
    'a.go': 'package a\nfunc Add() {}\n',
    'plain_test.go': `
      package a
      import "testing"
      func TestAdd(t *testing.T) { Add() }
      func BenchmarkAdd(b *testing.B) { Add() }
      func ExampleAdd() { Add() }
      func Testify(t *testing.T) { Add() }
      func (s *Suite) TestInSuite() { Add() }
    `,
    'spec_test.go': `
      package a
      import . "github.com/onsi/ginkgo/v2"
      var _ = Describe("sums", func() {
        It("adds", func() { Add() })
      })
    `,
  });
  const { tests } = await project.tests({ targets: ['Add'] });
  expect(tests.map(({ cases }) => cases)).toEqual([['TestAdd', 'BenchmarkAdd', 'ExampleAdd', 'TestInSuite'], ['adds']]);
});
