package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.heap.AgentThreads;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.log.Log;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** The two threads of a SQL ledger. The lease has its own, so that no long sweep can delay it. */
final class Upkeep {
  private final Database database;
  private final Lease lease;
  private final Sweeper sweeper;
  private final Census census;
  private final Deploy deploy;
  private final Duration betweenSweeps;
  private final AtomicBoolean isStarted = new AtomicBoolean();
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private volatile boolean isStopped;

  Upkeep(Database database, Lease lease, Sweeper sweeper, Census census, Deploy deploy) {
    this.deploy = deploy;
    this.database = database;
    this.lease = lease;
    this.sweeper = sweeper;
    this.census = census;
    this.betweenSweeps = lease.betweenRenewals();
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

  /** Cuts the pauses short, so that the lease's renewal tries the store at once. */
  void wake() {
    threads.forEach(LockSupport::unpark);
  }

  /** Waits for the chores that are under way. */
  void stop() {
    isStopped = true;
    wake();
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
        database.tend();
        sweeper.endCrashed();
        census.take();
        deploy.storeAndCheck();
        return sweeper.dropExpired(betweenSweeps, true) ? betweenSweeps : Duration.ZERO;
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
          while (true) {
            // Some applications interrupt every thread, and only stop() ends this one.
            Thread.interrupted();
            LockSupport.parkNanos(isStopped ? 0 : pause.toNanos());
            if (isStopped) {
              return;
            }
            try {
              pause = betweenSweeps;
              pause = chore.get();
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
