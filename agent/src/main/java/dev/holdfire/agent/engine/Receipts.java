package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.Origin.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What requests remember. An unkeyed success leaves a receipt under its request and ordinal, which
 * the same call of a later run finds. A call that is running or in doubt needs none: its own entry
 * refuses every repeat.
 */
final class Receipts {
  private final Ledger ledger;

  /** A call's place in one run, with the receipt that another run left there. */
  record Place(Run run, Digest counter, int ordinal, Slot slot, @Nullable Entry receipt) {
    void moveOn() {
      run.succeeded(counter, ordinal);
    }
  }

  Receipts(Ledger ledger) {
    this.ledger = ledger;
  }

  /** Innermost run first. */
  List<Place> find(Call call) {
    if (call.runs.isEmpty() || call.hasKey()) {
      return List.of();
    }
    // A replayed write skips the writes inside it, which must not shift the numbers of others.
    Digest counter = Digest.of(call.identity().digest(), enclosingWrite(call));
    List<Place> places = new ArrayList<>();
    for (Run run : call.runs) {
      Place place = at(run, counter, run.nextOrdinal(counter));
      while (place.receipt != null && place.receipt.origin().slots().get(0).run() == run.serial) {
        place = at(run, counter, place.ordinal + 1);
      }
      places.add(place);
    }
    return places;
  }

  /** Whether another run has left a receipt since the places were found. */
  boolean appeared(List<Place> places) {
    return !places.isEmpty()
        && places.stream().anyMatch(place -> ledger.get(place.slot.key()) != null);
  }

  /** Counts one more attempt on a receipt, if it is unchanged, and notes the run that used it. */
  boolean use(Place place, Entry receipt, boolean replayed) {
    Entry counted = receipt.withOneMoreAttempt(false);
    Entry next = replayed ? counted.asReceipt(place.slot, receipt.ending()) : counted;
    return ledger.replace(place.slot.key(), receipt, next);
  }

  void write(Entry success, Ending ending, Slot slot) {
    Entry receipt =
        success.asReceipt(slot, Ending.of(Outcome.APPLIED, ending.at(), ending.result().copy()));
    while (!ledger.replace(slot.key(), ledger.get(slot.key()), receipt)) {
      Thread.onSpinWait();
    }
  }

  private Place at(Run run, Digest counter, int ordinal) {
    Digest key = Digest.of(counter, run.request, ordinal);
    return new Place(run, counter, ordinal, new Slot(key, run.serial, run.keep), ledger.get(key));
  }

  private static @Nullable UUID enclosingWrite(Call call) {
    Call outer = Frame.nearest(Call.class, call.parent());
    while (outer != null && !outer.isRecorded()) {
      outer = Frame.nearest(Call.class, outer.parent());
    }
    return outer == null ? null : outer.id();
  }
}
