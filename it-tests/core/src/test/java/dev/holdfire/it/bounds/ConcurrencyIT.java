package dev.holdfire.it.bounds;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.it.calls.Gate;
import dev.holdfire.it.calls.ToolCase;
import dev.holdfire.it.harness.ForkedTest;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import java.util.stream.Stream;

class ConcurrencyIT extends ToolCase {
  private static final int THREADS = 64;

  @Mutating
  String create(@IdempotencyKey String key, String title, @Incidental Runnable inside) {
    inside.run();
    return far.send(title);
  }

  @ForkedTest(bothWays = true)
  void threadsRacingOneKeyWriteOnce() {
    for (int round = 1; round <= 10; round++) {
      String key = unique();
      List<String> answers = race(() -> create(key, title, Thread::yield));

      assertThat(far.count()).isEqualTo(guarded() ? round : round * THREADS);
      if (guarded()) {
        assertThat(answers).contains("#" + round).isSubsetOf("#" + round, "RepeatBlockedException");
      }
    }
  }

  @ForkedTest
  void threadsRacingOneCallWhoseAnswerIsLostWriteOnce() {
    far.losingEveryAnswer();
    List<String> answers = race(() -> create(null, title, Thread::yield));
    assertThat(far.count()).isEqualTo(1);
    assertThat(answers).containsOnly("UncheckedIOException", "RepeatBlockedException");
  }

  @ForkedTest
  void threadsRacingRunsOfOneRequestWriteOnce() {
    for (int round = 1; round <= 10; round++) {
      String request = unique();
      race(() -> inRequest(request, () -> create(null, request, Thread::yield)));
      assertThat(far.count()).isEqualTo(round);
    }
  }

  @ForkedTest
  void differentKeysRunAtOnce() {
    assertAllInsideAtOnce(THREADS, Thread::new);
  }

  @ForkedTest
  void thousandsOfVirtualThreadsParkInsideWritesAtOnce() throws ReflectiveOperationException {
    if (Runtime.version().feature() >= 21) {
      Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
      Method factory = Class.forName("java.lang.Thread$Builder").getMethod("factory");
      assertAllInsideAtOnce(5_000, (ThreadFactory) factory.invoke(builder));
    } else {
      assertAllInsideAtOnce(500, Thread::new);
    }
  }

  private void assertAllInsideAtOnce(int threads, ThreadFactory factory) {
    Gate inside = new Gate(threads);
    List<String> answers =
        together(threads, factory, inside, () -> create(unique(), title, inside::pass));
    assertThat(new HashSet<>(answers)).hasSize(threads);
    assertThat(far.count()).isEqualTo(threads);
  }

  private static List<String> race(Supplier<String> call) {
    Gate start = new Gate(THREADS);
    return together(
        THREADS,
        Thread::new,
        start,
        () -> {
          start.pass();
          return call.get();
        });
  }

  /** Opens the gate once every thread is at it, and gives each one's answer or error class. */
  private static List<String> together(
      int threads, ThreadFactory factory, Gate gate, Supplier<String> call) {
    List<CompletableFuture<String>> calls =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(call, task -> factory.newThread(task).start())
                        .exceptionally(error -> error.getCause().getClass().getSimpleName()))
            .limit(threads)
            .toList();
    gate.awaitArrivals();
    gate.open();
    return calls.stream().map(CompletableFuture::join).toList();
  }
}
