package dev.holdfire.agent.ledger;

import dev.holdfire.Outcome;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.log.Log;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a {@link MemoryLedger}, within a fixed number of bytes. When it is full it sheds,
 * in this order: entries whose repeat would run anyway, held objects, and other successes. It never
 * sheds an entry in doubt; it refuses new writes instead.
 *
 * <p>What it has to say goes into a list of notices, for the caller to log once it holds no lock.
 */
final class MemoryTable {
  /** An entry with its key, origin, ending, span reference and places in the tables. */
  static final int ENTRY_BYTES = 560;

  private static final int DETAIL_BYTES = 96;
  private static final long PRUNE_EVERY = Duration.ofSeconds(1).toNanos();

  private enum Tier {
    SPARE,
    SUPPRESSING,
    IN_DOUBT
  }

  private final long capacity;
  private final Clock clock;
  private final Map<Digest, Row> rows = new ConcurrentHashMap<>();
  private final Map<Tier, Set<Row>> oldestFirst = new EnumMap<>(Tier.class);
  private final Set<Row> holding = new LinkedHashSet<>();
  private final Map<UUID, Row> unsettled = new HashMap<>();
  private final Map<String, Long> doubtBytesByTool = new HashMap<>();
  private final Expiries expiries = new Expiries();
  private final SetAside setAside = new SetAside();
  private long bytes;
  private long doubtBytes;
  private long nextPrune = Clock.NEVER;
  private volatile boolean isCrowded;

  MemoryTable(long capacity, Clock clock) {
    this.capacity = capacity;
    this.clock = clock;
  }

  @Nullable Entry get(Digest call) {
    return live(rows.get(call));
  }

  /** Also true of an entry that has expired and is not dropped yet. */
  boolean has(Digest call) {
    return rows.containsKey(call);
  }

  /** Whether a new running entry might be refused. */
  boolean isCrowded() {
    return isCrowded;
  }

  @SuppressWarnings("ReferenceEquality") // Each change makes a new entry.
  synchronized boolean replace(
      Digest call, @Nullable Entry expected, @Nullable Entry next, List<Runnable> notices) {
    if (get(call) != expected) {
      return false;
    }
    if (next != null && next.running() && (expected == null || !isInDoubt(expected))) {
      requireRoom(next.origin().tool(), notices);
    }
    store(call, next, expected == null, notices);
    shed(notices);
    return true;
  }

  /** Stores an entry that has ended, after its receipts: a reader looks at them second. */
  synchronized void put(Digest call, Entry ended, boolean byItsRun, List<Runnable> notices) {
    ended.receipts(byItsRun).forEach((key, receipt) -> store(key, receipt, false, notices));
    store(call, ended, false, notices);
    shed(notices);
  }

  synchronized long countInDoubt() {
    long now = clock.now();
    return unsettled.values().stream()
        .filter(row -> !row.entry.running() && now < row.entry.expiresAt())
        .count();
  }

  synchronized List<Entry> unsettled() {
    return unsettled.values().stream().map(row -> row.entry).toList();
  }

  long countExpiredInDoubt() {
    return expiries.count();
  }

  synchronized @Nullable Digest findUnsettled(UUID id) {
    Row row = unsettled.get(id);
    return row == null ? null : row.call;
  }

  @Nullable Digest findSetAside(Digest sharedCall) {
    if (!setAside.has(sharedCall)) {
      return null;
    }
    synchronized (this) {
      return setAside.find(sharedCall, clock.now());
    }
  }

  synchronized long bytes() {
    return bytes;
  }

  private void store(Digest call, @Nullable Entry next, boolean isNew, List<Runnable> notices) {
    // One step, so that running out of stack or heap below cannot lose an entry in doubt.
    Row row = next == null ? null : new Row(call, next);
    Row old = row == null ? rows.get(call) : rows.put(call, row);
    if (next != null) {
      setAside.add(call, next, clock.now());
    }
    if (old != null && isNew) {
      expire(old, notices);
    } else if (old != null) {
      remove(old, next);
    }
    if (row != null) {
      add(row);
    }
  }

  private @Nullable Entry live(@Nullable Row row) {
    return row == null || clock.now() >= row.entry.expiresAt() ? null : row.entry;
  }

  /**
   * Once four fifths are in doubt, a tool is refused when it holds more than is left. That stops
   * the tool that holds most and leaves the others room.
   */
  private void requireRoom(String tool, List<Runnable> notices) {
    if (hasRoom(tool)) {
      return;
    }
    dropExpired(notices);
    if (!hasRoom(tool)) {
      throw new LedgerException("the memory ledger is full of calls that are running or in doubt");
    }
  }

  private boolean hasRoom(String tool) {
    return !isCrowded || doubtBytesByTool.getOrDefault(tool, 0L) <= left();
  }

  private long left() {
    return capacity - doubtBytes - ENTRY_BYTES;
  }

  private void shed(List<Runnable> notices) {
    while (bytes > capacity && !tier(Tier.SPARE).isEmpty()) {
      remove(tier(Tier.SPARE).iterator().next(), null);
    }
    if (bytes > capacity) {
      dropExpired(notices);
    }
    while (bytes > capacity && !holding.isEmpty()) {
      releaseHeld(holding.iterator().next(), null);
    }
    while (bytes > capacity && !tier(Tier.SUPPRESSING).isEmpty()) {
      Row oldest = tier(Tier.SUPPRESSING).iterator().next();
      remove(oldest, null);
      notices.add(() -> warnForgotten(oldest.entry));
    }
  }

  /** Scans every row, so it runs only when one is due, and at most once a second. */
  synchronized void dropExpired(List<Runnable> notices) {
    long now = clock.now();
    if (now < nextPrune) {
      return;
    }
    long earliest = Clock.NEVER;
    List<Row> expired = new ArrayList<>();
    for (Row row : rows.values()) {
      long expiresAt = row.entry.expiresAt();
      if (now >= expiresAt) {
        expired.add(row);
      } else {
        earliest = Math.min(earliest, expiresAt);
      }
    }
    expired.forEach(row -> expire(row, notices));
    nextPrune = Math.max(earliest, Clock.after(now, PRUNE_EVERY));
  }

  private void expire(Row row, List<Runnable> notices) {
    remove(row, null);
    if (row.tier == Tier.IN_DOUBT) {
      notices.add(() -> expiries.add(row.entry.origin().tool(), row.entry.id().toString()));
    }
  }

  private void add(Row row) {
    tier(row.tier).add(row);
    charge(row, row.bytes);
    if (row.tier == Tier.IN_DOUBT) {
      unsettled.put(row.entry.id(), row);
    }
    Ending ending = row.entry.ending();
    row.heldBytes = ending == null ? 0 : ending.heldBytes();
    if (row.heldBytes > 0) {
      holding.add(row);
      bytes += row.heldBytes;
    }
    long soonest = Clock.after(clock.now(), PRUNE_EVERY);
    nextPrune = Math.min(nextPrune, Math.max(row.entry.expiresAt(), soonest));
  }

  private void remove(Row row, @Nullable Entry successor) {
    rows.remove(row.call, row);
    tier(row.tier).remove(row);
    if (!row.entry.equals(successor)) {
      setAside.remove(row.call, row.entry);
    }
    unsettled.remove(row.entry.id(), row);
    charge(row, -row.bytes);
    releaseHeld(row, successor);
  }

  /** Lets go of the objects that the row's successor does not take over. */
  private void releaseHeld(Row row, @Nullable Entry successor) {
    Ending ending = row.entry.ending();
    if (ending == null || row.heldBytes == 0) {
      return;
    }
    Ending kept = successor == null ? null : successor.ending();
    for (Held held : ending.held()) {
      if (kept == null || !kept.held().contains(held)) {
        held.release();
      }
    }
    holding.remove(row);
    bytes -= row.heldBytes;
    row.heldBytes = 0;
  }

  private void charge(Row row, long change) {
    bytes += change;
    if (row.tier == Tier.IN_DOUBT) {
      doubtBytes += change;
      doubtBytesByTool.merge(row.entry.origin().tool(), change, Long::sum);
      isCrowded = left() < capacity / 5;
    }
  }

  private Set<Row> tier(Tier tier) {
    return oldestFirst.computeIfAbsent(tier, unused -> new LinkedHashSet<>());
  }

  private static boolean isInDoubt(Entry entry) {
    return entry.outcome().isInDoubt();
  }

  private static void warnForgotten(Entry entry) {
    Log.warn(
        "forgot " + entry.origin().tool(),
        () ->
            "The memory ledger is full and forgot the success of %s (invocation %s) early: a repeat would run again."
                .formatted(entry.origin().tool(), entry.id()));
  }

  private static final class Row {
    final Digest call;
    final Entry entry;
    final Tier tier;
    final long bytes;
    long heldBytes;

    Row(Digest call, Entry entry) {
      this.call = call;
      this.entry = entry;
      this.tier = tierOf(entry);
      this.bytes = estimate(entry);
    }

    private static Tier tierOf(Entry entry) {
      if (isInDoubt(entry)) {
        return Tier.IN_DOUBT;
      }
      boolean suppresses = entry.twinRefused() || entry.origin().windows().replay() > 0;
      return entry.outcome() == Outcome.APPLIED && suppresses ? Tier.SUPPRESSING : Tier.SPARE;
    }

    private static long estimate(Entry entry) {
      long bytes = ENTRY_BYTES + (long) DETAIL_BYTES * entry.origin().slots().size();
      Ending ending = entry.ending();
      if (ending != null) {
        bytes += (long) DETAIL_BYTES * ending.nestedInDoubt().size();
        for (String item : ending.items().keySet()) {
          bytes += DETAIL_BYTES + 2L * item.length();
        }
      }
      return bytes;
    }
  }
}
