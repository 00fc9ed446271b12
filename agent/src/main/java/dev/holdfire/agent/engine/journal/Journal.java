package dev.holdfire.agent.engine.journal;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.evidence.Items;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.ledger.Records;
import dev.holdfire.agent.ledger.ToolIdentity;
import dev.holdfire.agent.ledger.Verdict;
import dev.holdfire.agent.log.Log;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one class that changes the ledger. Every change is a compare-and-set, and an outcome that the
 * store cannot take is tried again until it does.
 */
public final class Journal {
  /** For how long a claim whose answer was lost may still turn up in the store. */
  private static final long LATE_CLAIM = Duration.ofSeconds(30).toNanos();

  /** A store that is nearly full may take an outcome without a result of this size. */
  private static final long LARGE_RESULT = 16_000;

  private final Ledger store;
  private final Ledger view;
  private final Clock clock;
  private final Backlog backlog = new Backlog();

  /** A call that was running then has lost its entry, and that is no sign of a duplicate. */
  private volatile boolean wasCleared;

  /** The supplier gives what this thread's transaction has yet to publish, if it has one. */
  public Journal(Ledger store, Supplier<@Nullable UncommittedEntries> uncommitted, Clock clock) {
    this.store = store;
    this.view = new TransactionalLedger(store, uncommitted);
    this.clock = clock;
  }

  /** A claim that is not made yet. The transaction is the one that the attempt is part of. */
  public Claim prepare(
      Digest key,
      @Nullable Entry displaced,
      Entry running,
      @Nullable UncommittedEntries transaction) {
    return new Claim(transaction == null ? view : transaction.view(), key, displaced, running);
  }

  /** Records the intent to write. False if the entry is no longer the one to be displaced. */
  public boolean make(Claim claim) {
    try {
      return claim.ledger.replace(claim.key, claim.displaced, claim.entry);
    } catch (LedgerException fault) {
      if (fault.mayHaveBeenStored()) {
        releaseIfItTurnsUp(claim);
      }
      throw fault;
    }
  }

  /** Records an outcome. Until the ledger has it the entry runs on, which refuses repeats. */
  public void end(Claim claim, Ending ending) {
    try {
      endNow(claim, ending);
    } catch (LedgerException fault) {
      backlog.add(claim.key, () -> endLate(claim, ending));
      Log.warn(
          "unrecorded",
          () ->
              "The outcome of %s (invocation %s) is %s, and is not recorded yet: %s. Repeats are refused until it is."
                  .formatted(
                      claim.entry.origin().tool(),
                      claim.entry.id(),
                      ending.outcome(),
                      fault.getMessage()));
    }
  }

  /** Gives a claim up, as if it had not been made. */
  public void release(Claim claim) {
    claim.result().release();
    try {
      putBackDisplaced(claim);
    } catch (LedgerException fault) {
      releaseIfItTurnsUp(claim);
    }
  }

  /**
   * Stores how far a batch has come, for after a crash. The outcome makes up for a failure here.
   */
  public void noteItems(Claim claim, Items items) {
    synchronized (claim) {
      try {
        if (claim.isDueToNoteItems(clock.now())) {
          claim.ledger.noteItems(claim.key, claim.entry, items.snapshot());
          claim.notedItems(clock.now());
        }
      } catch (LedgerException unavailable) {
        claim.stopNotingItems();
      }
    }
  }

  /** Counts a refused or replayed attempt on an entry. False if the entry has changed. */
  public boolean countAttempt(Digest key, Entry seen, boolean isTwin) {
    return view.replace(key, seen, seen.withOneMoreAttempt(isTwin));
  }

  /** The same for a replay, after which the success is replayed only for this long. */
  public boolean countReplayAndEndHold(Digest key, Entry seen, long replay) {
    Origin.Windows held = seen.origin().windows();
    Origin origin =
        seen.origin().within(new Origin.Windows(held.inDoubt(), held.settled(), replay));
    int attempts = seen.withOneMoreAttempt(false).attempts();
    return view.replace(
        key, seen, new Entry(origin, attempts, false, seen.twinRefused(), seen.ending()));
  }

  /** The same for a receipt. A replay also notes the run that used it, which then moves on. */
  public boolean useReceipt(Place place, Entry receipt, boolean isReplayed) {
    Entry counted = receipt.withOneMoreAttempt(false);
    Entry next = isReplayed ? counted.asReceipt(place.slot(), receipt.ending()) : counted;
    return view.replace(place.slot().key(), receipt, next);
  }

  /** Records a replay as a success of these runs too, which later runs must meet. */
  public void leaveReceipts(Entry success, List<Place> places) {
    for (Place place : places) {
      Held result = Objects.requireNonNull(success.ending()).result().copy();
      Ending ending = Ending.of(Outcome.APPLIED, clock.now(), result);
      overwrite(
          view,
          place.slot().key(),
          success.withOneMoreAttempt(false).asReceipt(place.slot(), ending));
      place.moveOn();
    }
  }

  /** Changes one of the {@link Notes}, which no transaction holds back. False if it has changed. */
  boolean replaceNote(Digest key, @Nullable Entry seen, @Nullable Entry next) {
    return store.replace(key, seen, next);
  }

  /** Removes a success that has been undone, so that the same call runs again. */
  public void forget(RecordedSuccess success) {
    try {
      remove(success.key(), success.id());
      for (Place place : success.places()) {
        remove(place.slot().key(), success.id());
        place.vacate();
      }
      for (Origin.Slot position : success.positions()) {
        Entry receipt = view.get(position.key());
        if (receipt != null && receipt.id().equals(success.id())) {
          view.replace(position.key(), receipt, RequestWrites.vacated(receipt, clock.now()));
        }
      }
    } catch (LedgerException fault) {
      Log.fault(
          "Invocation " + success.id() + " was compensated, but may still be replayed", fault);
    }
  }

  /** Ends a call in doubt by a verdict. False if it has been run or settled since it was seen. */
  boolean settle(Digest key, Entry seen, Outcome outcome, Held result, Verdict verdict) {
    return view.end(key, seen, Ending.of(outcome, clock.now(), result), verdict);
  }

  /** Corrects the verdict that has settled an entry. A success takes its receipts with it. */
  boolean amend(Digest key, Entry seen, Outcome outcome, Verdict verdict) {
    seen.origin().slots().forEach(slot -> remove(slot.key(), seen.id()));
    return settle(key, seen, outcome, Held.NOTHING, verdict);
  }

  /** Gives a verdict on a record whose hold is over. False if its state is not the one seen. */
  boolean settleOnRecord(UUID id, Records.State seen, Outcome outcome, Verdict verdict) {
    return view.endOnRecord(id, seen, outcome, verdict);
  }

  /** Adds to the hold of a call in doubt. False if it has changed since it was seen. */
  boolean extend(Digest key, Entry seen, long more) {
    long window = Clock.after(seen.origin().windows().inDoubt(), more);
    return seen.expiresAt() == Clock.NEVER || view.extend(key, seen, window);
  }

  /** Tells the ledger how this process identifies a tool's calls. */
  public void declare(ToolIdentity tool) {
    store.declare(tool);
  }

  /** Writes what a transaction has kept to itself into the store. */
  void publishReceipt(Digest key, Entry receipt) {
    overwrite(store, key, receipt);
  }

  /** Gives a running entry in the store to a later identical call, or removes it for null. */
  void handOver(Claim held, @Nullable Entry successor) {
    for (Entry now = store.get(held.key);
        now != null && now.fence() == held.entry.fence();
        now = store.get(held.key)) {
      if (store.replace(held.key, now, successor == null ? null : inPlaceOf(now, successor))) {
        return;
      }
    }
  }

  /** Ends the running entry in the store that has this fence. Throws if the store is down. */
  void publishEnding(Digest key, Entry running, Ending ending, boolean isLate) {
    Claim inStore = new Claim(store, key, null, running);
    if (isLate) {
      endLate(inStore, ending);
    } else {
      endNow(inStore, ending);
    }
  }

  /** Ends a claim as unknown after a fault. It does nothing to an entry that has ended already. */
  public void leaveInDoubt(Claim claim) {
    backlog.add(
        claim.key,
        () -> {
          store.end(
              claim.key, claim.entry, Ending.of(Outcome.UNKNOWN, clock.now(), Held.NOTHING), null);
          return true;
        });
  }

  /** False if the store outlives the process, and so is left as it is. */
  public boolean forgetAll() {
    wasCleared = store.clear();
    return wasCleared;
  }

  /** For an exit. The backlog goes first, or its outcomes would be left unknown. */
  public void leave() {
    backlog.drain();
    store.leave();
  }

  /** The ledger as this thread sees it, for the classes of this package that read it. */
  Ledger view() {
    return view;
  }

  Ledger store() {
    return store;
  }

  Backlog backlog() {
    return backlog;
  }

  /**
   * The successor brings its own fence, since a store takes an equal one for the same invocation.
   */
  private static Entry inPlaceOf(Entry now, Entry successor) {
    boolean isSameInvocation = now.id().equals(successor.id());
    return new Entry(
        successor.origin(),
        isSameInvocation ? Math.max(now.attempts(), successor.attempts()) : successor.attempts(),
        true,
        now.twinRefused(),
        now.ending(),
        successor.fence());
  }

  private void endNow(Claim claim, Ending ending) {
    // An attempt that changed nothing does not lift the doubt that an earlier one has left.
    Ending doubt = claim.entry.ending();
    Ending last = doubt != null && ending.outcome() == Outcome.NOT_APPLIED ? doubt : ending;
    if (!claim.ledger.end(claim.key, claim.entry, last, null)) {
      ending.release();
      if (!wasCleared) {
        warnIfOverruled(claim, ending.outcome());
      }
    }
  }

  private boolean endLate(Claim claim, Ending ending) {
    try {
      endNow(claim, ending);
    } catch (LedgerException fault) {
      if (ending.result().bytes() < LARGE_RESULT) {
        throw fault;
      }
      endNow(claim, ending.withoutResult());
    }
    return true;
  }

  /** False if the claim is not in the ledger. */
  private static boolean putBackDisplaced(Claim claim) {
    Entry now = claim.entry;
    // The first try fails if twins have been counted on the entry meanwhile.
    while (now != null && now.fence() == claim.entry.fence()) {
      if (claim.ledger.replace(claim.key, now, claim.displaced)) {
        return true;
      }
      now = claim.ledger.get(claim.key);
    }
    return false;
  }

  private void releaseIfItTurnsUp(Claim claim) {
    AtomicLong watchUntil = new AtomicLong(Clock.NEVER);
    backlog.add(
        claim.key,
        () ->
            putBackDisplaced(claim)
                || clock.now() > watchUntil.accumulateAndGet(clock.now() + LATE_CLAIM, Math::min));
  }

  private void remove(Digest key, UUID success) {
    Entry entry;
    do {
      entry = view.get(key);
    } while (entry != null
        && entry.id().equals(success)
        && entry.outcome() == Outcome.APPLIED
        && !view.replace(key, entry, null));
  }

  private static void overwrite(Ledger ledger, Digest key, Entry entry) {
    while (!ledger.replace(key, ledger.get(key), entry)) {
      Thread.onSpinWait();
    }
  }

  /**
   * An equal outcome is this attempt's own, whose answer was lost, or a verdict that was right. It
   * is another run's if the call has begun anew, or a verdict has let it run again.
   */
  private static void warnIfOverruled(Claim claim, Outcome outcome) {
    Entry now = claim.ledger.get(claim.key);
    boolean isAlike =
        now != null
            && now.id().equals(claim.entry.id())
            && !now.running()
            && now.outcome() == outcome;
    if (outcome != Outcome.NOT_APPLIED && (!isAlike || wasLetRunAgain(claim))) {
      String tool = claim.entry.origin().tool();
      Log.warn(
          "overruled " + tool,
          () ->
              "Attempt %d of %s (invocation %s) ended %s after this process had been taken for crashed. What was decided since stands: check for a duplicate."
                  .formatted(claim.entry.attempts(), tool, claim.entry.id(), outcome));
    }
  }

  private static boolean wasLetRunAgain(Claim claim) {
    return claim.ledger.records().resolutions(claim.entry.id()).stream()
        .anyMatch(
            verdict ->
                verdict.outcome() == Outcome.NOT_APPLIED
                    && verdict.attempts() >= claim.entry.attempts());
  }
}
