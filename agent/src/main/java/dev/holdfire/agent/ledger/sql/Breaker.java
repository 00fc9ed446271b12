package dev.holdfire.agent.ledger.sql;

import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.LedgerException;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Refuses at once while the store is known to keep callers waiting in vain. The lease's renewal is
 * the probe that finds it back. A store that fails quickly is tried by every caller, so that the
 * first one after a repair goes through.
 */
final class Breaker implements Database {
  /** Shorter than every time limit of a store. */
  private static final long IN_VAIN = Duration.ofSeconds(4).toNanos();

  private final Database store;
  private final Clock clock;
  private final Runnable probeNow;
  private volatile long lastWriteAt;
  private volatile @Nullable String outage;

  Breaker(Database store, Clock clock, Runnable probeNow) {
    this.store = store;
    this.clock = clock;
    this.probeNow = probeNow;
  }

  @Override
  public <T> T read(Work<T> work) {
    refuseInOutage();
    return watch(() -> store.read(work));
  }

  @Override
  public <T> T scan(Work<T> work) {
    refuseInOutage();
    return store.scan(work);
  }

  @Override
  public <T> T write(Work<T> work) {
    refuseInOutage();
    return written(watch(() -> store.write(work)));
  }

  @Override
  public <T> T transact(Work<T> work) {
    refuseInOutage();
    return written(watch(() -> store.transact(work)));
  }

  @Override
  public <T> T writeAside(Work<T> work) {
    return written(watch(() -> store.writeAside(work)));
  }

  @Override
  public Layout layout() {
    return store.layout();
  }

  @Override
  public int timesLost() {
    return store.timesLost();
  }

  @Override
  public void tend() {
    store.tend();
  }

  @Override
  public void close() {
    store.close();
  }

  private void refuseInOutage() {
    String reason = outage;
    if (reason != null) {
      throw new LedgerException(reason);
    }
  }

  private <T> T watch(Supplier<T> work) {
    long start = clock.now();
    try {
      return work.get();
    } catch (LedgerException fault) {
      // If others have written meanwhile, only this caller's row or connection was stuck.
      if (outage != null || (clock.now() - start > IN_VAIN && lastWriteAt < start)) {
        boolean isNews = outage == null;
        outage = fault.getMessage();
        if (isNews) {
          probeNow.run();
        }
      }
      throw fault;
    }
  }

  private <T> T written(T result) {
    lastWriteAt = clock.now();
    outage = null;
    return result;
  }
}
