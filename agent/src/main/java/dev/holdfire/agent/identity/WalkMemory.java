package dev.holdfire.agent.identity;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The heap that all walks share. They draw on a pool side by side, and once that is empty they take
 * turns to go on. So many threads cannot fill the heap, and no digest depends on what others do.
 */
final class WalkMemory {
  /** Nearly every walk needs less, and never comes here. */
  static final long FREE = 16_384;

  /** What the walk that has the turn is granted. */
  private static final long ALL = Long.MAX_VALUE;

  private static final long PAUSE = Duration.ofMillis(2).toNanos();

  /** A walk that is held up for this many pauses is taken to need a lock of the one that waits. */
  private static final int PATIENCE = 500;

  /** The most that one walk may take. */
  final long limit;

  private final AtomicLong pool;
  private final AtomicReference<@Nullable Thread> turn = new AtomicReference<>();

  WalkMemory(long limit) {
    this.limit = limit;
    this.pool = new AtomicLong(limit / 4);
  }

  /** Returns the walk's new grant, and may wait for it. */
  long extend(long granted) {
    if (pool.addAndGet(-granted) >= 0) {
      return 2 * granted;
    }
    pool.addAndGet(granted);
    awaitTurn();
    giveBack(granted);
    return ALL;
  }

  void giveBack(long granted) {
    if (granted == ALL) {
      turn.compareAndSet(Thread.currentThread(), null);
    } else if (granted > FREE) {
      pool.addAndGet(granted - FREE);
    }
  }

  /** Reading a {@code Vector} or the like takes its lock, which this thread may hold. */
  private void awaitTurn() {
    boolean wasInterrupted = false;
    int heldUp = 0;
    while (heldUp < PATIENCE && !turn.compareAndSet(null, Thread.currentThread())) {
      LockSupport.parkNanos(PAUSE);
      wasInterrupted |= Thread.interrupted();
      Thread walking = turn.get();
      heldUp = walking == null || walking.getState() == Thread.State.RUNNABLE ? 0 : heldUp + 1;
    }
    if (wasInterrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
