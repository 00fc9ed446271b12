package dev.holdfire.agent.ledger.memory;

import dev.holdfire.agent.heap.Budget;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Doubts;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The entries of some of the calls, within a fixed number of bytes. Successes are packed, and the
 * rest is kept whole. It never forgets a call that is running or in doubt: it refuses new ones.
 */
final class Stripe {
  private static final long PRUNE_EVERY = Duration.ofSeconds(1).toNanos();

  private final long capacity;
  private final Budget budget;
  private final Clock clock;
  private final HeldObjects objects;
  private final SetAside setAside;
  private final Losses losses;
  private final ForgettingOrder order;
  private final WholeEntries rows;
  private final PackedSuccesses packed;

  /** The budget is charged in steps of this size, since all threads meet there. */
  private final long step;

  private long charged;
  private long nextPrune;

  Stripe(
      long capacity,
      Budget budget,
      Clock clock,
      HeldObjects objects,
      SetAside setAside,
      Losses losses) {
    this.capacity = capacity;
    this.budget = budget;
    this.clock = clock;
    this.objects = objects;
    this.setAside = setAside;
    this.losses = losses;
    this.order = new ForgettingOrder(capacity);
    this.rows = new WholeEntries(order);
    this.packed = new PackedSuccesses(capacity, order, objects);
    this.step = Math.min(4_096, capacity / 256);
  }

  synchronized @Nullable Entry get(Digest call) {
    return live(find(call));
  }

  synchronized boolean replace(Digest call, @Nullable Entry expected, @Nullable Entry next) {
    boolean needsRoom =
        next != null && next.running() && (expected == null || !expected.outcome().isInDoubt());
    // Before the look, as it may drop the call's own expired entry.
    boolean lacksRoom = next != null && needsRoom && !findRoom(next.origin().tool());
    Stored stored = find(call);
    boolean isThere = stored != null && live(stored) != null;
    if (expected == null ? isThere : stored == null || !isThere || !stored.isStill(expected)) {
      return false;
    }
    if (lacksRoom) {
      throw new LedgerException("the memory ledger is full of calls that are running or in doubt");
    }
    store(call, stored, expected, next, false);
    if (expected != null && next != null) {
      losses.replaced(expected, next);
    }
    return true;
  }

  /** The short way to {@link #end}, for an entry that leaves no receipts. */
  synchronized boolean endUnlessInRequest(Digest call, Entry seen, Ending ending) {
    Stored stored = find(call);
    Entry now = live(stored);
    if (now == null || now.fence() != seen.fence() || !now.origin().slots().isEmpty()) {
      return false;
    }
    store(call, stored, now, now.endedWith(ending), false);
    return true;
  }

  /** The receipts are left before the entry ends, because a reader looks at them second. */
  synchronized boolean end(
      Digest call,
      Entry seen,
      Ending ending,
      @Nullable Verdict verdict,
      BiConsumer<Entry, Entry> leaveReceipts) {
    Entry now = get(call);
    if (now == null || now.fence() != seen.fence()) {
      return false;
    }
    Entry ended = now.endedWith(ending, verdict);
    leaveReceipts.accept(now, ended);
    if (now.running() && !now.origin().slots().isEmpty() && !Row.holdsRepeats(ended)) {
      // Only the receipts can replay this result, and they have their own copies.
      ending.result().release();
    }
    Stored stored = find(call);
    store(call, stored, live(stored), ended, verdict != null);
    return true;
  }

  synchronized void put(Digest call, Entry entry) {
    Stored stored = find(call);
    store(call, stored, live(stored), entry, false);
  }

  synchronized void noteUncommitted(Digest call) {
    Row row = rows.get(call);
    if (row != null && row.entry().running()) {
      rows.noteUncommitted(row);
      chargeBudget();
    }
  }

  synchronized @Nullable Digest findUnsettled(UUID id) {
    Digest call = rows.findUnsettled(id);
    Row row = call == null ? null : rows.get(call);
    if (row != null && live(row) == null) {
      // Whoever misses it here looks in the history next.
      expire(row);
      return null;
    }
    return call;
  }

  synchronized List<Entry> unsettled() {
    return rows.unsettled();
  }

  synchronized long countInDoubt() {
    return rows.countInDoubt(clock.now());
  }

  synchronized void addDoubtsTo(Map<String, Doubts> byTool) {
    rows.addDoubtsTo(byTool, clock.now());
  }

  synchronized boolean hasRoomForEveryTool() {
    return rows.hasRoomForEveryTool(capacity);
  }

  synchronized void dropExpired() {
    long now = clock.now();
    nextPrune = Clock.after(now, PRUNE_EVERY);
    rows.expired(now).forEach(this::expire);
    rows.dropIdleTools();
    packed.dropExpired(now);
    chargeBudget();
  }

  synchronized void clear() {
    rows.all().forEach(this::drop);
    packed.dropExpired(Clock.NEVER);
    chargeBudget();
  }

  private @Nullable Stored find(Digest call) {
    Row row = rows.get(call);
    return row != null ? row : packed.find(call);
  }

  private @Nullable Entry live(@Nullable Stored stored) {
    Entry entry = stored == null ? null : stored.entry();
    return entry == null || entry.running() || clock.now() < entry.expiresAt() ? entry : null;
  }

  /**
   * @param was what {@code old} holds; null if that has expired
   * @param isVerdict whether to keep it whole, so that the verdict can be amended
   */
  @SuppressWarnings("ReferenceEquality") // An entry that is only counted on keeps the very ending.
  private void store(
      Digest call,
      @Nullable Stored old,
      @Nullable Entry was,
      @Nullable Entry next,
      boolean isVerdict) {
    boolean keepsObjects =
        was != null
            && next != null
            && was.ending() == next.ending()
            && was.origin().tool().equals(next.origin().tool());
    Entry replaced = old instanceof Row row ? row.entry() : null;
    boolean isUpdated = old != null && next != null && keepsObjects && old.update(next);
    if (next != null && !isUpdated) {
      int ticket = old != null && keepsObjects ? old.ticket() : objects.keep(call, next);
      if (isVerdict || !packed.add(call, next, ticket)) {
        rows.add(new Row(call, next, ticket, isVerdict));
      }
    }
    setAside.replace(call, replaced, next);
    if (old != null && !isUpdated) {
      remove(old);
      if (!keepsObjects) {
        objects.release(call.first(), old.tool(), old.ticket());
      }
    }
    if (replaced != null && was == null) {
      losses.expired(replaced);
    }
    shed();
  }

  private void remove(Stored stored) {
    if (stored instanceof Row row) {
      rows.remove(row);
    } else {
      packed.remove((Page.Success) stored);
    }
  }

  private void expire(Row row) {
    drop(row);
    losses.expired(row.entry());
  }

  private void drop(Row row) {
    rows.remove(row);
    setAside.replace(row.call, row.entry(), null);
    objects.release(row.call.first(), row.tool(), row.ticket());
  }

  private boolean findRoom(String tool) {
    return rows.hasRoom(tool, capacity) || (dropExpiredIfDue() && rows.hasRoom(tool, capacity));
  }

  private void shed() {
    if (bytes() > capacity) {
      dropExpiredIfDue();
    }
    for (Forgettable next; (next = order.next(bytes() > capacity)) != null; ) {
      if (next instanceof Row row) {
        losses.forgot(row);
        drop(row);
      } else {
        losses.forgot((Page) next);
        packed.drop((Page) next);
      }
    }
    chargeBudget();
  }

  /** It looks at every row, which a full stripe cannot do for each call. */
  private boolean dropExpiredIfDue() {
    boolean isDue = clock.now() >= nextPrune;
    if (isDue) {
      dropExpired();
    }
    return isDue;
  }

  private void chargeBudget() {
    long ahead = charged - bytes();
    if (ahead < 0 || ahead > 2 * step) {
      budget.charge(step - ahead);
      charged += step - ahead;
    }
  }

  private long bytes() {
    return rows.bytes() + packed.bytes();
  }
}
