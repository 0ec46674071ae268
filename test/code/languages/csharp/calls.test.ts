import { test } from 'vitest';
import { expectCalls } from '../../../support/graph.js';

test('partial class declarations are merged, and types are distinguished by generic arity', () =>
  expectCalls({
    'A.cs': `
      namespace App;
      partial class Form { void Load() { Draw(); } } // Draw → B.cs#Form.Draw
      class Box { public void Open() {} }
      class Box<T> { public T Open() => default; }
    `,
    'B.cs': `
      namespace App;
      partial class Form {
        public Box Box { get; }
        void Draw() {
          Load(); // Load → A.cs#Form.Load
          this.Box?.Open(); // Open → A.cs#Box.Open as void Open()
          new Box<Form>().Open().Load(); // Box → A.cs#Box as class Box<T>, Open → A.cs#Box.Open as T Open(), Load → A.cs#Form.Load
        }
      }
    `,
  }));

test('extension methods require an imported namespace and a compatible receiver', () =>
  expectCalls({
    'Ext.cs': `
      namespace Lib.Tools {
        public class Item { public void Use() {} }
        public static class Ext {
          public static T Second<T>(this IEnumerable<T> items) => default;
          public static void Use(this Item item, int times) {}
          public static void Register(this IServiceCollection services) {}
          public static string Combine(this string a, string b, string c) => a;
        }
      }
    `,
    'Use.cs': `
      using Lib.Tools;
      class C {
        void Run(List<Item> items, WebApplicationBuilder builder) {
          items.Second().Use(); // Second → Ext.cs#Ext.Second, Use → Ext.cs#Item.Use
          items[0].Use(2); // Use → Ext.cs#Ext.Use
          Ext.Use(null, 2); // Use → Ext.cs#Ext.Use
          builder.Services.Register(); // Register → Ext.cs#Ext.Register
          "text".Use(2); // Use → nothing
          Unknown.Combine("a", "b"); // Combine → nothing
        }
      }
    `,
  }));

test('types propagate through await, LINQ, out variables, tuples and target-typed new', () =>
  expectCalls({
    'A.cs': `
      class Job {
        public Job(int id) {}
        public bool Run() => true;
        static Task<Job> Find() => null;
        static (Job job, int rank) Best() => default;
        async Task Use(Dictionary<string, Job> jobs) {
          (await Find().ConfigureAwait(false)).Run(); // Find → Job.Find, Run → Job.Run
          jobs.Values.Where(j => j.Run()); // Run → Job.Run
          if (jobs.TryGetValue("a", out var found)) found.Run(); // Run → Job.Run
          foreach (var (_, job) in jobs) job.Run(); // Run → Job.Run
          var all = from pair in jobs select pair.Value.Run(); // Run → Job.Run
          Best().job.Run(); // Best → Job.Best, Run → Job.Run
          Job made = new(1); // new → Job.Job
          Later(); // Later → Job.Use.Later
          void Later() {}
        }
      }
    `,
  }));

test('overloads prefer exact types, then type parameters, then params', () =>
  expectCalls({
    'A.cs': `
      class Log {
        void Write(string text) {}
        void Write<T>(T value) {}
        void Write(params object[] values) {}
        void Pad(int left = 0) {}
        void Pad(int right = 0, bool fill = false) {}
        void Use(object[] values) {
          Write("a"); // Write → Log.Write as void Write(string text)
          Write(this); // Write → Log.Write as void Write<T>(T value)
          Write(1, 2); // Write → Log.Write as void Write(params object[] values)
          Write(values); // Write → Log.Write as void Write(params object[] values)
          Pad(right: 1); // Pad → Log.Pad as void Pad(int right = …, bool fill = …)
        }
      }
    `,
  }));
