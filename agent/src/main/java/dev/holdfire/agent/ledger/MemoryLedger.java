package dev.holdfire.agent.ledger;

import dev.holdfire.agent.identity.Digest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A ledger for one process, within a fixed number of bytes. Each call belongs to a stripe, whose
 * lock orders all that happens to it. A new call that simply succeeds stays in its stripe, so
 * threads do not wait for each other. Every other entry is in one {@link MemoryTable}.
 */
@SuppressWarnings("ReferenceEquality") // Each change makes a new entry.
public final class MemoryLedger implements Ledger {
  private static final int MAX_STRIPES = 32;
  private static final int MAX_RUNNING = 8;
  private static final int MIN_STRIPE_BYTES = 50_000;

  private final Clock clock;
  private final MemoryTable table;
  private final Stripe[] stripes;
  private final EntryRecords records;

  private static final class Stripe {
    final PlainSuccesses successes;

    /** Calls that begin while this many are running go to the table. */
    final int maxRunning;

    @Nullable RunningCalls running;

    Stripe(long bytes) {
      this.maxRunning = (int) Math.min(MAX_RUNNING, 1 + bytes / (10 * MemoryTable.ENTRY_BYTES));
      this.successes = new PlainSuccesses(bytes - (long) maxRunning * MemoryTable.ENTRY_BYTES);
    }

    @Nullable Entry running(Digest call) {
      return RunningCalls.get(running, call);
    }

    boolean isFull() {
      return RunningCalls.size(running) >= maxRunning;
    }

    void put(Digest call, Entry entry) {
      running = new RunningCalls(call, entry, RunningCalls.without(running, call));
    }

    void remove(Digest call) {
      running = RunningCalls.without(running, call);
    }
  }

  public MemoryLedger(long capacity, Clock clock) {
    long striped = capacity / 10;
    long count = Long.highestOneBit(Math.min(MAX_STRIPES, striped / MIN_STRIPE_BYTES) | 1);
    this.clock = clock;
    this.records = new EntryRecords(this::unsettled, clock);
    this.table = new MemoryTable(capacity - striped, clock);
    this.stripes =
        Stream.generate(() -> new Stripe(striped / count)).limit(count).toArray(Stripe[]::new);
  }

  @Override
  public @Nullable Entry get(Digest call) {
    Stripe stripe = stripeOf(call);
    List<Runnable> notices;
    Entry found;
    synchronized (stripe) {
      found = stripe.running(call);
      if (found != null || !stripe.successes.has(call)) {
        return found != null ? found : table.get(call);
      }
      notices = new ArrayList<>(0);
      found = recall(stripe, call, notices);
    }
    log(notices);
    return found;
  }

  @Override
  public boolean replace(Digest call, @Nullable Entry expected, @Nullable Entry next) {
    Stripe stripe = stripeOf(call);
    List<Runnable> notices = new ArrayList<>(0);
    try {
      synchronized (stripe) {
        Entry running = stripe.running(call);
        if (running != null) {
          if (running == expected) {
            replaceRunning(stripe, call, next, notices);
          }
          return running == expected;
        }
        if (stripe.successes.has(call)) {
          recall(stripe, call, notices);
        }
        boolean isNew = expected == null && !table.has(call);
        if (!isNew || next == null || !fitsStripe(next) || stripe.isFull() || table.isCrowded()) {
          return table.replace(call, expected, next, notices);
        }
        stripe.put(call, next);
        return true;
      }
    } finally {
      log(notices);
    }
  }

  @Override
  public boolean end(Digest call, Entry seen, Ending ending, @Nullable Verdict verdict) {
    Stripe stripe = stripeOf(call);
    List<Runnable> notices = new ArrayList<>(0);
    try {
      synchronized (stripe) {
        Entry running = stripe.running(call);
        Entry now = running != null ? running : table.get(call);
        if (now == null || now.fence() != seen.fence()) {
          return false;
        }
        if (running != null && PlainSuccesses.canHold(running, ending)) {
          stripe.successes.add(call, running, ending.at());
        } else {
          table.put(call, now.endedWith(ending), verdict == null, notices);
        }
        if (running != null) {
          stripe.remove(call);
        }
        if (verdict != null) {
          records.resolved(now, ending.outcome(), verdict);
        }
        return true;
      }
    } finally {
      log(notices);
    }
  }

  @Override
  public @Nullable Digest findUnsettled(UUID id) {
    // The stripes first: an entry leaves its stripe only once it is in the table.
    for (Stripe stripe : stripes) {
      synchronized (stripe) {
        Digest call = RunningCalls.callOf(stripe.running, id);
        if (call != null) {
          return call;
        }
      }
    }
    return table.findUnsettled(id);
  }

  @Override
  public @Nullable Digest findSetAside(Digest sharedCall) {
    return table.findSetAside(sharedCall);
  }

  @Override
  public long countInDoubt() {
    return table.countInDoubt();
  }

  @Override
  public long countExpiredInDoubt() {
    return table.countExpiredInDoubt();
  }

  @Override
  public void prune() {
    List<Runnable> notices = new ArrayList<>(0);
    table.dropExpired(notices);
    log(notices);
  }

  @Override
  public Records records() {
    return records;
  }

  private List<Entry> unsettled() {
    Map<UUID, Entry> entries = new HashMap<>();
    for (Stripe stripe : stripes) {
      synchronized (stripe) {
        for (RunningCalls at = stripe.running; at != null; at = at.rest()) {
          entries.put(at.entry().id(), at.entry());
        }
      }
    }
    table.unsettled().forEach(entry -> entries.put(entry.id(), entry));
    return List.copyOf(entries.values());
  }

  /** Of the table. The stripes have a fixed share. */
  long bytes() {
    return table.bytes();
  }

  private void replaceRunning(
      Stripe stripe, Digest call, @Nullable Entry next, List<Runnable> notices) {
    if (next != null && fitsStripe(next)) {
      stripe.put(call, next);
    } else {
      table.replace(call, null, next, notices);
      stripe.remove(call);
    }
  }

  /** Moves a plain success to the table, where it can be compared and replaced as an entry. */
  private @Nullable Entry recall(Stripe stripe, Digest call, List<Runnable> notices) {
    Entry success = stripe.successes.take(call);
    if (success != null && clock.now() < success.expiresAt()) {
      table.replace(call, null, success, notices);
    }
    return table.get(call);
  }

  /** Only the table can find an entry by the call that it was set aside from. */
  private static boolean fitsStripe(Entry entry) {
    return entry.running() && entry.origin().sharedCall() == null;
  }

  private Stripe stripeOf(Digest call) {
    return stripes[(int) call.fourth() & (stripes.length - 1)];
  }

  /** The log is the application's stream, so no lock may be held. */
  private static void log(List<Runnable> notices) {
    for (int i = 0; i < notices.size(); i++) {
      notices.get(i).run();
    }
  }
}
