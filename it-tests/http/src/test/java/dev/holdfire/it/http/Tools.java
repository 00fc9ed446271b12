package dev.holdfire.it.http;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.holdfire.it.harness.Fork;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;

/** A tool of each kind, around whatever body a test gives it. */
final class Tools {
  private static final BlockingQueue<Runnable> ERRANDS = new LinkedBlockingQueue<>();

  // Tools are called only once this has run, so the thread is started outside all of them.
  static {
    Thread stranger = new Thread(Tools::runErrands, "outside");
    stranger.setDaemon(true);
    stranger.start();
  }

  private Tools() {}

  /** Runs it as another caller would, on a thread that knows of no tool. */
  static <T> T outside(Callable<T> body) throws Exception {
    FutureTask<T> errand = new FutureTask<>(body);
    ERRANDS.add(errand);
    return errand.get();
  }

  static <T> T write(Callable<T> body) throws Exception {
    return write(Fork.unique(), body);
  }

  @Mutating
  static <T> T write(String id, @Incidental Callable<T> body) throws Exception {
    return body.call();
  }

  @Mutating(idempotent = true)
  static <T> T idempotent(@IdempotencyKey String key, @Incidental Callable<T> body)
      throws Exception {
    return body.call();
  }

  @ReadOnly
  static <T> T read(String id, @Incidental Callable<T> body) throws Exception {
    return body.call();
  }

  private static void runErrands() {
    try {
      while (true) {
        ERRANDS.take().run();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
