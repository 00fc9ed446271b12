package dev.holdfire.agent.heap;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Owns the arguments and errors that explanations quote, and lets the oldest go first. */
public final class RecentObjects {
  private static final long LIFETIME = Duration.ofMinutes(10).toNanos();

  private final long capacity;
  private final Budget budget;
  private final LongSupplier nanos;
  private final Deque<Kept> kept = new ArrayDeque<>();
  private long bytes;
  private long reserved;

  /** With bytes that somebody else has taken out of the budget. */
  public RecentObjects(long capacity, LongSupplier nanos) {
    this(capacity, new Budget(capacity), nanos);
  }

  public RecentObjects(Budget budget, LongSupplier nanos) {
    this(budget.forQuotes(), budget, nanos);
  }

  private RecentObjects(long capacity, Budget budget, LongSupplier nanos) {
    this.capacity = capacity;
    this.budget = budget;
    this.nanos = nanos;
  }

  public Held keep(@Nullable Object value) {
    Held held = value == null ? Held.NOTHING : Held.ifSmall(value);
    if (held.bytes() == 0 || held.bytes() > capacity) {
      held.release();
      return Held.NOTHING;
    }
    synchronized (this) {
      kept.add(new Kept(held, nanos.getAsLong()));
      charge(held.bytes());
      prune();
    }
    return held;
  }

  /** Takes bytes for objects that somebody else keeps. False if too few are left. */
  public synchronized boolean reserve(long wanted) {
    if (wanted > unreserved()) {
      return false;
    }
    reserved += wanted;
    charge(wanted);
    prune();
    return true;
  }

  public synchronized void giveBack(long unneeded) {
    reserved -= unneeded;
    charge(-unneeded);
  }

  /** What can still be reserved. A quarter always remains for quotes. */
  public synchronized long unreserved() {
    return capacity - capacity / 4 - reserved;
  }

  public synchronized void prune() {
    long now = nanos.getAsLong();
    while (!kept.isEmpty() && (bytes > capacity || now - kept.element().since > LIFETIME)) {
      Held oldest = kept.remove().held;
      charge(-oldest.bytes());
      oldest.release();
    }
  }

  private void charge(long change) {
    bytes += change;
    budget.charge(change);
  }

  private record Kept(Held held, long since) {}
}
