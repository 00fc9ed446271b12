package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.log.Log;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One attempt's running entry. Its fence keeps it from changing what was decided after it. */
final class Claim {
  /** Past these, a commit for each item would slow a bulk write down too much. */
  private static final int ITEMS_NOTED_AT_ONCE = 100;

  private static final long NOTE_ITEMS_EVERY = Duration.ofMillis(100).toNanos();

  final Digest call;
  final Entry entry;

  /** What a success is to replay. */
  Held result = Held.NOTHING;

  private final Ledger ledger;
  private final Clock clock;
  private final @Nullable Entry displaced;
  private int itemsReported;
  private long noteItemsAt;

  Claim(Ledger ledger, Clock clock, Digest call, @Nullable Entry displaced, Entry entry) {
    this.ledger = ledger;
    this.clock = clock;
    this.call = call;
    this.displaced = displaced;
    this.entry = entry;
  }

  boolean make() {
    return ledger.replace(call, displaced, entry);
  }

  /** Puts back what was there before. False if the claim is not there. */
  boolean release() {
    if (ledger.replace(call, entry, displaced)) {
      return true;
    }
    // Twins have been counted on it meanwhile.
    for (Entry now = ledger.get(call);
        now != null && now.fence() == entry.fence();
        now = ledger.get(call)) {
      if (ledger.replace(call, now, displaced)) {
        return true;
      }
    }
    return false;
  }

  void end(Ending ending) {
    Ending doubt = entry.ending();
    // This attempt changed nothing, but an earlier one of the same call still may have.
    boolean staysInDoubt = ending.outcome() == Outcome.NOT_APPLIED && doubt != null;
    if (!ledger.end(call, entry, doubt != null && staysInDoubt ? doubt : ending, null)) {
      ending.release();
      warnIfOverruled(ending.outcome());
    }
  }

  /** So that they are known after a crash. A failure is left for the outcome to make good. */
  synchronized void noteItems(Items items) {
    boolean isEarly = itemsReported < ITEMS_NOTED_AT_ONCE;
    if (noteItemsAt == Clock.NEVER || (!isEarly && clock.now() < noteItemsAt)) {
      return;
    }
    try {
      itemsReported += isEarly ? 1 : 0;
      ledger.noteItems(call, entry, items.snapshot());
      noteItemsAt = clock.now() + NOTE_ITEMS_EVERY;
    } catch (LedgerException unavailable) {
      noteItemsAt = Clock.NEVER;
    }
  }

  /** An equal outcome is this attempt's own, whose answer was lost, or a verdict that was right. */
  private void warnIfOverruled(Outcome outcome) {
    Entry now = ledger.get(call);
    boolean isAlike = now != null && !now.running() && now.outcome() == outcome;
    if (outcome != Outcome.NOT_APPLIED && !isAlike) {
      String tool = entry.origin().tool();
      Log.warn(
          "overruled " + tool,
          () ->
              "Attempt %d of %s (invocation %s) ended %s after this process had been taken for crashed. What was decided since stands: check for a duplicate."
                  .formatted(entry.attempts(), tool, entry.id(), outcome));
    }
  }
}
