package dev.holdfire.it.older;

import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.NotAppliedException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A small real use of one library.
 *
 * @param notice what the log must say once, of a version that Holdfire cannot work with
 * @param ordinary gives the expected value, with and without the agent
 * @param repeating makes the library repeat a write, and gives how often that was applied; null if
 *     it repeats nothing
 */
record Use(
    String library,
    @Nullable String notice,
    Object expected,
    Callable<?> ordinary,
    @Nullable Callable<Integer> repeating) {

  /** Runs an attempt until it succeeds, up to three times. */
  interface Retry {
    Object call(Supplier<Object> attempt) throws Exception;
  }

  /** Starts a server, and returns a write to it that is sent again if its answer is lost. */
  interface Client {
    Callable<?> connect(Arrivals arrivals) throws Exception;
  }

  static Use of(String library, Object expected, Callable<?> ordinary) {
    return new Use(library, null, expected, ordinary, null);
  }

  static Use retry(String library, Retry retry) {
    Callable<?> ordinary =
        () -> {
          String id = unique();
          Callable<Object> read = succeedingAt(3, new IllegalStateException("Down"));
          Callable<Object> write = succeedingAt(2, new NotAppliedException("Busy"));
          return List.of(
              retry.call(() -> Tools.read(id, read)), retry.call(() -> Tools.write(id, write)));
        };
    Callable<Integer> repeating =
        () -> {
          String id = unique();
          AtomicInteger writes = new AtomicInteger();
          Supplier<Object> failsAfterItsFirstWrite =
              () -> {
                if (Tools.write(id, writes::incrementAndGet) == 1) {
                  throw new IllegalStateException("A later step");
                }
                return "done";
              };
          var unused = catchThrowable(() -> retry.call(failsAfterItsFirstWrite));
          return writes.get();
        };
    return new Use(library, null, List.of(3, 2), ordinary, repeating);
  }

  static Use client(String library, Client client) {
    Callable<?> ordinary =
        () -> {
          Arrivals arrivals = new Arrivals();
          Callable<?> send = client.connect(arrivals);
          int answered = arrivals.during(() -> Tools.write(send));
          arrivals.loseNextAnswer();
          return List.of(answered, arrivals.during(() -> Tools.read(unique(), send)));
        };
    Callable<Integer> repeating =
        () -> {
          Arrivals arrivals = new Arrivals();
          Callable<?> send = client.connect(arrivals);
          // Some clients send again only if the connection was a pooled one.
          send.call();
          arrivals.loseNextAnswer();
          return arrivals.during(
              () -> {
                var unused = catchThrowable(() -> Tools.write(send));
              });
        };
    return new Use(library, null, List.of(1, 2), ordinary, repeating);
  }

  Use notProtected() {
    return logging(library + " is not protected");
  }

  Use logging(String text) {
    return new Use(library, text, expected, ordinary, repeating);
  }

  @Override
  public String toString() {
    return library;
  }

  private static Callable<Object> succeedingAt(int attempt, RuntimeException failure) {
    AtomicInteger attempts = new AtomicInteger();
    return () -> {
      if (attempts.incrementAndGet() < attempt) {
        throw failure;
      }
      return attempt;
    };
  }
}
