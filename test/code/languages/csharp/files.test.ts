import { expect, test } from 'vitest';
import { expectCalls, listDefinitions, listImports } from '../../../support/graph.js';
import { createSandbox } from '../../../support/sandbox.js';

test('usings: plain, static, aliased, global, and those of the project file', async () => {
  const files = {
    'lib/Lib.csproj': '<Project />',
    'lib/Text.cs': 'namespace Lib.Text; public class Words { public static void Trim() {} }',
    'lib/Time.cs': 'namespace Lib.Time { public class Clock {} }',
    'lib/Net.cs': 'namespace Lib.Net { public class Host {} }\nnamespace App { public class Outer {} }',
    'app/App.csproj': '<Project><ItemGroup><Using Include="Lib.Net" /></ItemGroup></Project>',
    'app/Usings.cs': 'global using Lib.Time;',
    'app/Main.cs': `
      using static Lib.Text.Words;
      using W = Lib.Text.Words;
      namespace App.Inner;
      class Main {
        void Run() {
          Trim(); // Trim → lib/Text.cs#Words.Trim
          new W(); // W → lib/Text.cs#Words
          new Clock(); // Clock → lib/Time.cs#Clock
          new Host(); // Host → lib/Net.cs#Lib.Net.Host
          new Outer(); // Outer → lib/Net.cs#App.Outer
        }
      }
    `,
    'other/Other.csproj': '<Project />',
    'other/Main.cs': 'var clock = new Clock(); // Clock → nothing',
  };
  await expectCalls(files);
  expect(await listImports(files)).toContain('app/Main.cs -> lib/Text.cs');
});

test('signatures omit attributes, bodies and initializers, including around #if', async () => {
  const source = `
    [Serializable]
    public class A : B
    #if ASYNC
      , IAsyncDisposable
    #endif
    {
      int count = 1;
      public string Name { get; set; } = "a";
      public A(int size = 2) : base(size) {}
      public int this[int index] => 0;
    }
    public record Point(int X);
  `;
  expect(await listDefinitions({ 'A.cs': source })).toEqual([
    '+class A: class A : B, IAsyncDisposable',
    'field A.count: int count',
    '+property A.Name: string Name',
    '+constructor A.A: A(int size = …)',
    '+method A.this[]: int this[int index]',
    '+class Point: record Point(int X)',
    '+property Point.X: int X',
  ]);
});

test('a class that a framework can discover by its base type is not dead code', async () => {
  const { project } = createSandbox({
    'App.csproj': '<Project Sdk="Microsoft.NET.Sdk.Web" />',
    'Orders.cs': 'public class OrderHandler : IRequestHandler<int> {}\npublic class Forgotten {}',
  });
  expect((await project.graphDead({})).dead.map(({ id }) => id)).toEqual(['Orders.cs#Forgotten']);
});

test('methods with a test attribute are test cases, and doc summaries omit XML tags', async () => {
  const { project } = createSandbox({
    'Sum/Sum.cs':
      '/// <summary>\n/// Adds to a <see cref="Total"/>, or <c>null</c>.\n/// </summary>\npublic class Sum { public static void Add() {} }',
    'Sum.Tests/SumTests.cs': `
      public class SumTests {
        [Fact] public void Adds() => Sum.Add();
        [TestCase(1)] public void AddsMany(int n) => Sum.Add();
        [Fact] public void Idles() {}
      }
    `,
  });
  const { tests } = await project.tests({ targets: ['Sum.Add'] });
  expect(tests.map(({ cases }) => cases)).toEqual([['Adds', 'AddsMany']]);
  expect(JSON.stringify(await project.outline({ target: 'Sum/Sum.cs' }))).toContain('Adds to a `Total`, or `null`.');
});
