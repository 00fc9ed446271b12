package dev.holdfire.agent.gateway.wire;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.holdfire.agent.heap.AgentThreads;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The gateway's workers and its timer. */
public final class Threads {
  private static final ExecutorService WORKERS =
      Executors.newCachedThreadPool(work -> AgentThreads.create("mcp", work));
  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(1, work -> AgentThreads.create("mcp-timer", work));

  static {
    TIMER.setRemoveOnCancelPolicy(true);
  }

  private Threads() {}

  public static void run(Runnable work) {
    WORKERS.execute(work);
  }

  /** Runs it on a worker after the delay, and returns what calls that off. */
  public static Runnable after(Duration delay, Runnable work) {
    Future<?> timer = TIMER.schedule(() -> run(work), delay.toMillis(), MILLISECONDS);
    return () -> timer.cancel(false);
  }

  /** Waits for something that gives no signal, for no longer than this. */
  public static void awaitUntil(BooleanSupplier condition, Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    while (!condition.getAsBoolean() && deadline - System.nanoTime() > 0) {
      LockSupport.parkNanos(MILLISECONDS.toNanos(10));
    }
  }

  /** Its value, or null if it fails or takes longer. */
  public static <T> @Nullable T await(Future<? extends @Nullable T> future, Duration patience) {
    try {
      return future.get(patience.toMillis(), MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return null;
    } catch (ExecutionException | TimeoutException none) {
      return null;
    }
  }
}
