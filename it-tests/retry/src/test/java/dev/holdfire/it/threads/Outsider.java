package dev.holdfire.it.threads;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;

/** A thread that belongs to no scope or attempt, and takes work in a way that no agent follows. */
final class Outsider implements AutoCloseable {
  private final BlockingQueue<Runnable> inbox = new LinkedBlockingQueue<>();
  private final Thread thread = new Thread(this::serve, "outsider");

  Outsider() {
    thread.setDaemon(true);
    thread.start();
  }

  /** Runs the work there, and waits for it. */
  <T> T call(Supplier<T> work) {
    return Handoff.call(inbox::add, work);
  }

  private void serve() {
    try {
      while (true) {
        inbox.take().run();
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    thread.interrupt();
  }
}
