import { test } from 'vitest';
import { expectCalls } from '../../../support/graph.js';

test('overloads are resolved by subtype, boxing, varargs and the names of external types', () =>
  expectCalls({
    'Out.java': `
      import com.lib.Json;
      import com.lib.Xml;
      class Out {
        static class Shape {}
        static class Circle extends Shape {}
        void put(Object o) {}
        void put(Shape s) {}
        void put(long n) {}
        void put(Integer n) {}
        void put(String... parts) {}
        void send(Json j) {}
        void send(Xml x) {}
        void use(Json json, Integer boxed, String[] parts, List<?> any) {
          put(new Circle()); // put → Out.put as void put(Shape s), Circle → Out.Circle
          put(1); // put → Out.put as void put(long n)
          put(boxed); // put → Out.put as void put(Integer n)
          put("a"); // put → Out.put as void put(Object o)
          put("a", "b"); // put → Out.put as void put(String... parts)
          put(parts); // put → Out.put as void put(String... parts)
          send(json); // send → Out.send as void send(Json j)
          send(Xml.of(1)); // send → Out.send as void send(Xml x)
          put(any.get(0)); // put → Out.put as void put(Object o)
          put(json.getLong()); // put → Out.put as void put(long n)
          send(json.parent()); // send → maybe Out.send | Out.send
        }
      }
    `,
  }));

test('a lambda selects an overload by arity and return type, and its parameter types are inferred from it', () =>
  expectCalls({
    'Jobs.java': `
      import java.util.*;
      import java.util.function.*;
      class Jobs {
        interface Row { int read(Jobs a, Jobs b); }
        interface Cell extends Row { default int read(Jobs a, Jobs b) { return 0; } int read(Jobs a); }
        void run(Runnable r) {}
        <T> void run(Supplier<T> s) {}
        void map(Row r) {}
        void map(Cell c) {}
        int size() { return 0; }
        void stop() {}
        void use(List<Jobs> all, Map<String, List<Jobs>> byName) {
          run(() -> stop()); // run → Jobs.run as void run(Runnable r), stop → Jobs.stop
          run(() -> size()); // run → Jobs.run as <T> void run(Supplier<T> s), size → Jobs.size
          run(() -> { throw new Error(); }); // run → Jobs.run as <T> void run(Supplier<T> s)
          map((a, b) -> 1); // map → Jobs.map as void map(Row r)
          map(a -> a.size()); // map → Jobs.map as void map(Cell c), size → Jobs.size
          all.stream().filter(j -> true).findFirst().get().stop(); // stop → Jobs.stop
          for (var entry : byName.entrySet()) entry.getValue().get(0).stop(); // stop → Jobs.stop
          all.size(); // size → nothing
        }
      }
    `,
  }));

test('builders, records, anonymous classes and fields that share a name with a method', () =>
  expectCalls({
    'A.java': `
      abstract class Base<S extends Base<S>> { S named(String n) { return null; } }
      class Builder extends Base<Builder> { Point build() { return null; } }
      record Point(int x, Builder origin) {}
      class A extends com.lib.Widget {
        Builder builder;
        int builder() { return 0; }
        void draw(int times) {}
        void use(Object o) {
          builder.named("a").build(); // named → Base.named, build → Builder.build
          builder.build().origin().build(); // build → Builder.build, origin → Point.origin, build → Builder.build
          if (o instanceof Builder b) b.build(); // build → Builder.build
          draw(); // draw → nothing
          new Builder() { // Builder → Builder
            void again() { build(); } // build → Builder.build
            void outer() { draw(1); } // draw → A.draw
          };
        }
      }
    `,
  }));
