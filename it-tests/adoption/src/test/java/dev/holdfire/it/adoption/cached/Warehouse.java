package dev.holdfire.it.adoption.cached;

import dev.holdfire.Mutating;
import org.springframework.retry.support.RetryTemplate;

/** Repeats a write of each form three times, and prints how often each ran. */
public final class Warehouse {
  private static int writes;

  private Warehouse() {}

  interface Shipper {
    @Mutating
    void ship(String parcel);
  }

  static class Post {
    public void ship(String parcel) {
      loseAnswer();
    }
  }

  static final class Inheriting extends Post implements Shipper {}

  @Mutating
  static void reserve() {
    loseAnswer();
  }

  @Mutating
  static void label() {
    writes++;
  }

  public static void main(String[] args) {
    Shipper lambda = parcel -> loseAnswer();
    Shipper inheriting = new Inheriting();
    System.out.print("method=" + writesOf(3, Warehouse::reserve));
    System.out.print(" lambda=" + writesOf(3, () -> lambda.ship("a")));
    System.out.print(" inherited=" + writesOf(3, () -> inheriting.ship("b")));
    // Only the library's hook stops a retry after a write that succeeded.
    System.out.print(" retried=" + writesOf(1, Warehouse::labelUnderRetry));
  }

  private static void labelUnderRetry() {
    new RetryTemplate()
        .execute(
            context -> {
              label();
              throw new IllegalStateException("a later step failed");
            });
  }

  private static void loseAnswer() {
    writes++;
    throw new IllegalStateException("the answer was lost");
  }

  private static int writesOf(int calls, Runnable call) {
    writes = 0;
    int failures = 0;
    for (int i = 0; i < calls; i++) {
      try {
        call.run();
      } catch (RuntimeException lostOrRefused) {
        failures++;
      }
    }
    return failures == calls ? writes : -1;
  }
}
