package dev.holdfire.it.harness;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for an event, never for a time. The limit only turns a hang into a failure. */
public final class Waits {
  static final int LIMIT_SECONDS = 60;

  private Waits() {}

  public static void await(CountDownLatch latch) {
    try {
      if (!latch.await(LIMIT_SECONDS, SECONDS)) {
        throw new AssertionError("The latch never opened");
      }
    } catch (InterruptedException e) {
      throw new AssertionError("Interrupted", e);
    }
  }

  public static void until(BooleanSupplier condition) {
    long deadline = System.nanoTime() + SECONDS.toNanos(LIMIT_SECONDS);
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        throw new AssertionError("The condition never held");
      }
      // Spinning would take a core from the threads that are waited for.
      LockSupport.parkNanos(100_000);
    }
  }

  /** Collects garbage until the condition holds. */
  public static void collectUntil(BooleanSupplier condition) {
    until(
        () -> {
          System.gc();
          return condition.getAsBoolean();
        });
  }
}
