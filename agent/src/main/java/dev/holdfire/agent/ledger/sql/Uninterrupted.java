package dev.holdfire.agent.ledger.sql;

import java.util.concurrent.locks.LockSupport;

/** Keeps a caller's interrupt from cutting waits short, and gives it back when closed. */
final class Uninterrupted implements AutoCloseable {
  private boolean wasInterrupted = Thread.interrupted();

  /** Whether an interrupt has come since the last look. */
  boolean absorb() {
    boolean isInterrupted = Thread.interrupted();
    wasInterrupted |= isInterrupted;
    return isInterrupted;
  }

  /** May end early. */
  void pause(long nanos) {
    LockSupport.parkNanos(nanos);
    absorb();
  }

  @Override
  public void close() {
    if (wasInterrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
