package dev.holdfire.it.retry;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;

/** Threads behind a hand-made queue, as in an event loop: the agent sees no hand-over to them. */
final class UnfollowedExecutor implements Executor {
  static final Executor INSTANCE = new UnfollowedExecutor();
  private static final int THREADS = 8;

  private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();

  private UnfollowedExecutor() {
    for (int i = 0; i < THREADS; i++) {
      Library.daemon(this::serve).start();
    }
  }

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
  }

  private void serve() {
    while (true) {
      try {
        tasks.take().run();
      } catch (InterruptedException meantForATask) {
        // A timeout's interrupt may come after its task has ended.
      }
    }
  }
}
