package dev.holdfire.it.turns;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/** Runs tasks where no context follows, as the threads of an HTTP client do. */
public final class Outside {
  private static final BlockingQueue<Runnable> TASKS = new LinkedBlockingQueue<>();
  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private Outside() {}

  /** Call it outside any tool, scope or retry. */
  public static void prepare() {
    if (!STARTED.getAndSet(true)) {
      daemon(Outside::dispatch);
    }
  }

  public static void run(Runnable task) {
    TASKS.add(task);
  }

  private static void dispatch() {
    try {
      while (true) {
        daemon(TASKS.take());
      }
    } catch (InterruptedException ending) {
      Thread.currentThread().interrupt();
    }
  }

  private static void daemon(Runnable task) {
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
  }
}
