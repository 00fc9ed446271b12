package dev.holdfire.agent.heap;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The bytes that Holdfire may keep, which {@code holdfire.memory} sets. Records, quotes and failure
 * counts each have a limit of their own within it. Results get what those leave.
 */
public final class Budget {
  private final long total;
  private final AtomicLong used = new AtomicLong();

  public Budget(long total) {
    this.total = total;
  }

  /** The most that the ledger's records may take. */
  public long forRecords() {
    return total - total / 8;
  }

  /**
   * The most that the arguments and errors which explanations quote, or probes wait with, may take.
   */
  public long forQuotes() {
    return total / 16;
  }

  public long forFailureCounts() {
    return total / 32;
  }

  /** The most that the names of requests which have lost receipts may take. */
  public long forForgottenRequests() {
    return total / 128;
  }

  /**
   * The most that the records of past doubts may take now. They hold no repeat, so beyond a small
   * share they get only what nothing else is about to need.
   */
  public long forHistory() {
    return left() > total / 16 ? total / 4 : total / 64;
  }

  /** A negative number gives bytes back. */
  public void charge(long bytes) {
    used.addAndGet(bytes);
  }

  public long used() {
    return used.get();
  }

  /** It is negative until the results have made way for what was charged last. */
  public long left() {
    return total - used.get();
  }
}
