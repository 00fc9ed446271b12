package dev.holdfire.it.bounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Mutating;
import dev.holdfire.RepeatBlockedException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** Eight threads pass one argument, whose digest takes nearly a third of a heap of 128 MB. */
final class SharedArgument {
  private static final int THREADS = 8;
  private static final int LEVELS = 250_000;
  private static final AtomicInteger WRITES = new AtomicInteger();

  private SharedArgument() {}

  public static void main(String[] arguments) throws Exception {
    Link chain = chain();
    CyclicBarrier together = new CyclicBarrier(THREADS);
    Callable<Throwable> publish =
        () -> {
          int region = together.await();
          return catchThrowable(() -> publish(region, chain));
        };
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    List<Future<Throwable>> errors = pool.invokeAll(Collections.nCopies(THREADS, publish));
    pool.shutdown();

    for (Future<Throwable> error : errors) {
      assertThat(error.get()).isInstanceOf(Service.Down.class);
    }
    assertThat(catchThrowable(() -> publish(0, chain())))
        .as("the repeat with an equal argument")
        .isInstanceOf(RepeatBlockedException.class);
    assertThat(WRITES).hasValue(THREADS);
  }

  @Mutating
  static void publish(int region, Link chain) {
    WRITES.incrementAndGet();
    throw new Service.Down();
  }

  private static Link chain() {
    Link chain = null;
    for (int level = 0; level < LEVELS; level++) {
      chain = new Link(chain);
    }
    return chain;
  }

  record Link(Link next) {}
}
