package dev.holdfire.benchmarks.ledger;

import java.util.Locale;
import java.util.UUID;

/** Under the agent: one caller's mean time for a write, before many records expire and after. */
final class Sweep {
  /** The sweeper looks this often, so it has begun by then. */
  private static final long SWEEPER_MILLIS = 5_000;

  private Sweep() {}

  /**
   * Takes the time at which the records expire and the length of a measurement, in ms. With neither
   * it only makes the ledger's tables.
   */
  public static void main(String[] arguments) {
    if (arguments.length == 0) {
      writeUntil(0);
      return;
    }
    long expiry = Long.parseLong(arguments[0]);
    long length = Long.parseLong(arguments[1]);
    writeUntil(expiry - length);
    double before = writeUntil(expiry);
    writeUntil(expiry + SWEEPER_MILLIS);
    double during = writeUntil(expiry + SWEEPER_MILLIS + length);
    System.out.printf(Locale.ROOT, "| %.0f | %.0f | %.2f ", before, during, during / before);
    System.out.flush();
    // An orderly exit would go on sweeping, and the records that are left are to be counted.
    Runtime.getRuntime().halt(0);
  }

  private static double writeUntil(long millis) {
    long start = System.nanoTime();
    int writes = 0;
    do {
      Turns.createTicket(UUID.randomUUID().toString(), "ticket");
      writes++;
    } while (System.currentTimeMillis() < millis);
    return (System.nanoTime() - start) / 1e3 / writes;
  }
}
