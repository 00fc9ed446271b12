package dev.holdfire.benchmarks;

import dev.holdfire.RepeatBlockedException;
import java.lang.management.ManagementFactory;
import java.util.Locale;

/**
 * Fills the memory ledger with keyed writes, goes on to ten times as many, and prints the time and
 * the heap of each round. It runs under the agent.
 */
public final class FullLedger {
  /** A little more than the default budget remembers. */
  static final int KEYS = 1_100_000;

  private static final int ROUNDS = 10;
  private static final String TITLE = "The printer is on fire";

  private FullLedger() {}

  public static void main(String[] args) {
    CallBenchmark.Tools tools = new CallBenchmark.Tools();
    tools.keyedWrite(TITLE, -1);
    long before = heap();
    System.out.println("| Keyed writes so far | ns for each | Heap kept, MB |\n|---:|---:|---:|");
    long key = 0;
    for (int round = 1; round <= ROUNDS; round++) {
      long began = System.nanoTime();
      for (int call = 0; call < KEYS; call++) {
        tools.keyedWrite(TITLE, key++);
      }
      double nanos = (System.nanoTime() - began) / (double) KEYS;
      System.out.printf(
          Locale.ROOT, "| %,d | %.0f | %.1f |%n", key, nanos, (heap() - before) / 1e6);
    }
    System.out.printf(
        Locale.ROOT, "%nThe newest %,d keep their results.%n", countReplayed(tools, key - 1));
  }

  private static long countReplayed(CallBenchmark.Tools tools, long newest) {
    long replayed = 0;
    try {
      while (replayed < KEYS) {
        tools.keyedWrite(TITLE, newest - replayed);
        replayed++;
      }
      throw new IllegalStateException("No repeat was refused: is the agent attached?");
    } catch (RepeatBlockedException withoutResult) {
      return replayed;
    }
  }

  private static long heap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
