package dev.holdfire.agent.ledger.sql;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds the callers that wait for their turn at a slow store, since each holds a thread of the
 * application. Any number may wait while the store does its work promptly, however long the queue.
 */
final class WaitingRoom {
  static final int SEATS = 8;
  static final String FULL = "it is slow, and " + SEATS + " writes are waiting for it already";

  private static final long PROMPT = Duration.ofMillis(100).toNanos();

  /** The store is slow once a caller has waited this long, and no work was prompt meanwhile. */
  private static final long GRACE = Duration.ofSeconds(2).toNanos();

  /** A longer gap between a caller's looks is a pause of this process, and not the store's. */
  private static final long LONGEST_GAP = Duration.ofMillis(300).toNanos();

  private final Semaphore seats = new Semaphore(SEATS);
  private final AtomicLong promptWorks = new AtomicLong();
  private volatile boolean isSlow;

  /** The first work loads the driver, which says nothing about the store. */
  private volatile boolean hasWorked;

  /** Times are {@link System#nanoTime}. */
  Wait enter(long now) {
    return new Wait(now);
  }

  void workTook(long nanos) {
    hasWorked = true;
    if (nanos < PROMPT) {
      promptWorks.incrementAndGet();
      isSlow = false;
    }
  }

  /** One caller's wait. */
  final class Wait implements AutoCloseable {
    private long lookedAt;
    private long promptWorksSeen;
    private long quietFor;
    private boolean hasSeat;

    private Wait(long now) {
      lookedAt = now;
      promptWorksSeen = promptWorks.get();
    }

    /** To be asked before each short pause. */
    boolean mayGoOn(long now) {
      long prompt = promptWorks.get();
      boolean isQuiet = hasWorked && prompt == promptWorksSeen;
      quietFor = isQuiet ? quietFor + Math.min(now - lookedAt, LONGEST_GAP) : 0;
      lookedAt = now;
      promptWorksSeen = prompt;
      if (!isSlow && quietFor <= GRACE) {
        return true;
      }
      hasSeat = hasSeat || seats.tryAcquire();
      if (hasSeat && quietFor > GRACE) {
        isSlow = true;
      }
      return hasSeat;
    }

    @Override
    public void close() {
      if (hasSeat) {
        seats.release();
        if (seats.availablePermits() == SEATS) {
          isSlow = false;
        }
      }
    }
  }
}
