package dev.holdfire.it.reactive;

import dev.holdfire.it.harness.Waits;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** A thread with a queue of its own, which no hook in the JDK can follow. Start it in no frame. */
final class EventLoop implements Executor, AutoCloseable {
  private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
  private final Thread thread = new Thread(this::serve, "event loop");

  EventLoop() {
    thread.start();
  }

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
  }

  /** Runs the work after all that is queued, and waits for it. */
  String call(Supplier<String> work) {
    AtomicReference<String> result = new AtomicReference<>();
    CountDownLatch done = new CountDownLatch(1);
    execute(
        () -> {
          try {
            result.set(work.get());
          } finally {
            done.countDown();
          }
        });
    Waits.await(done);
    return result.get();
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private void serve() {
    try {
      while (true) {
        tasks.take().run();
      }
    } catch (InterruptedException closed) {
      // That is how it ends.
    }
  }
}
