import { test } from 'vitest';
import { expectCalls } from '../../../support/graph.js';

test('extensions resolve by receiver type and scope, and members take precedence', () =>
  expectCalls({
    'lib/Shapes.kt': `
      package lib
      open class Shape { fun area() = 1 }
      class Circle : Shape() // Shape → Shape
      fun Shape.draw() {}
      fun Circle.draw() {}
      fun Shape.area() = 2
      fun <T> List<T>.second(): T = get(1)
      val Shape.twin: Circle get() = Circle() // Circle → Circle
    `,
    'other/Far.kt': 'package other\nfun lib.Circle.paint() {}',
    'app/Main.kt': `
      package app
      import lib.*
      fun use(shape: Shape, all: List<Circle>) {
        shape.draw() // draw → lib/Shapes.kt#draw as fun Shape.draw()
        all.second().draw() // second → lib/Shapes.kt#second, draw → lib/Shapes.kt#draw as fun Circle.draw()
        shape.twin.draw() // draw → lib/Shapes.kt#draw as fun Circle.draw()
        shape.area() // area → lib/Shapes.kt#Shape.area
        if (shape is Circle) shape.draw() // draw → lib/Shapes.kt#draw as fun Circle.draw()
        "text".draw() // draw → nothing
      }
    `,
  }));

test('scope functions and builders bind an implicit receiver or `it`', () =>
  expectCalls({
    'A.kt': `
      class Page {
        fun title() {}
        fun append() {}
      }
      fun page(name: String = "", build: Page.() -> Unit): Page = Page().apply(build) // Page → Page
      class Site {
        fun title() {}
        fun append() {}
        val home by lazy { Page() } // Page → Page
        fun use(pages: List<Page>) {
          page { title() } // page → page, title → Page.title
          home.let { title() } // title → Site.title
          home.also { it.title() } // title → Page.title
          with(home) { title() } // title → Page.title
          pages.forEach { run { it.title() } } // title → Page.title
          home.apply { this@Site.title() } // title → Site.title
          buildString { append() } // append → nothing
          for ((_, each) in pages.withIndex()) each.title() // title → Page.title
        }
      }
    `,
  }));

test('companions, objects, named arguments and type arguments', () =>
  expectCalls({
    'A.kt': `
      class Job
      private constructor(val id: Int) {
        fun start() = true
        companion object { fun of(id: Int) = Job(id) } // Job → Job
      }
      object Pool { fun <T> take(key: Int): T = TODO() }
      fun wait(seconds: Int = 0, vararg jobs: Job, done: () -> Unit) {}
      fun wait(name: String) {}
      fun wait(seconds: Int, retry: () -> Unit, done: (() -> Unit)? = null) {}
      fun use(start: String) {
        Job.of(1).start() // of → Job.Companion.of, start → Job.start
        val job = Pool.take<Job>(1) // take → Pool.take
        if (!job.start()) return // start → Job.start
        wait(name = "a") // wait → wait as fun wait(name: String)
        wait(seconds = 1) { } // wait → wait as fun wait(seconds: Int = …, vararg jobs: Job, done: () -> Unit)
        wait(1, job, job) { } // wait → wait as fun wait(seconds: Int = …, vararg jobs: Job, done: () -> Unit)
      }
    `,
  }));

test('Kotlin and Java call each other', () =>
  expectCalls({
    'p/User.java': `
      package p;
      public class User {
        public Mail getMail() { return null; }
        void use() { new Mail().send(); } // Mail → p/Mail.kt#Mail, send → p/Mail.kt#Mail.send
      }
    `,
    'p/Mail.kt': `
      package p
      class Mail {
        fun send() {}
      }
      fun use(user: User) = user.mail.send() // send → Mail.send
    `,
  }));
