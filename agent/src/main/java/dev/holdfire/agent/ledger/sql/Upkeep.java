package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.heap.AgentThreads;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.log.Log;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** The two threads of a SQL ledger. The lease has its own, so that no long sweep can delay it. */
final class Upkeep {
  private static final int SWEEPS_PER_LEASE = 6;

  private final Database database;
  private final Lease lease;
  private final Sweeper sweeper;
  private final Duration betweenSweeps;
  private final AtomicBoolean isStarted = new AtomicBoolean();
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private volatile boolean isStopped;

  Upkeep(Database database, Lease lease, Sweeper sweeper, Duration leasePeriod) {
    this.database = database;
    this.lease = lease;
    this.sweeper = sweeper;
    this.betweenSweeps = leasePeriod.dividedBy(SWEEPS_PER_LEASE);
  }

  void start() {
    if (!isStarted.get() && isStarted.compareAndSet(false, true)) {
      boolean areRunning = false;
      try {
        repeat("lease", Duration.ZERO, lease::keep);
        repeat("sweeper", betweenSweeps, this::sweep);
        areRunning = true;
      } finally {
        isStarted.set(areRunning);
      }
    }
  }

  /** Waits for the chores that are under way. */
  void stop() {
    isStopped = true;
    threads.forEach(Thread::interrupt);
    try {
      for (Thread thread : threads) {
        thread.join();
      }
    } catch (InterruptedException impatient) {
      Thread.currentThread().interrupt();
    }
  }

  private Duration sweep() {
    try {
      // Without a lease the store is away, which has been said, or has a newer schema.
      if (lease.isHeld()) {
        sweeper.endCrashed();
        sweeper.dropExpired();
        database.upgrade();
      }
    } catch (LedgerException fault) {
      Log.warn("ledger sweep", () -> "Old records are not pruned: " + fault.getMessage() + ".");
    }
    return betweenSweeps;
  }

  /** The chore says how long to wait before the next time. */
  private void repeat(String name, Duration first, Supplier<Duration> chore) {
    Runnable loop =
        () -> {
          Duration pause = first;
          while (!isStopped) {
            try {
              Thread.sleep(pause.toMillis());
              pause = betweenSweeps;
              pause = chore.get();
            } catch (InterruptedException notOurs) {
              // Some applications interrupt every thread; only stop() ends this one.
              pause = Duration.ZERO;
            } catch (Throwable fault) {
              Log.fault("The ledger's " + name + " failed", fault);
            }
          }
        };
    Thread thread = AgentThreads.create(name, loop);
    threads.add(thread);
    thread.start();
  }
}
