package dev.holdfire.it.threads;

import static dev.holdfire.it.harness.Fork.unique;

import dev.holdfire.Holdfire;
import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import java.util.function.Supplier;

/** Tells which scope a thread is in: each scope has its own stored answer to one question. */
final class Tenants {
  static final String ACME = "acme";
  static final String GLOBEX = "globex";
  static final String NONE = "no scope";

  private final String question = unique();

  Tenants() {
    answer(question, NONE);
    within(ACME, () -> answer(question, ACME));
    within(GLOBEX, () -> answer(question, GLOBEX));
  }

  String current() {
    return answer(question, "a scope that nobody opened");
  }

  static <T> T within(String tenant, Supplier<T> work) {
    try (var unused = Holdfire.scope(tenant)) {
      return work.get();
    }
  }

  @Mutating(dedupe = "1h")
  String answer(String question, @Incidental String answer) {
    return answer;
  }
}
