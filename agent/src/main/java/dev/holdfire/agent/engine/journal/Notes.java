package dev.holdfire.agent.engine.journal;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.InvocationIds;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.ledger.SpanRef;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Entries that stand for no attempt. Each has the form of a receipt, so that every ledger and every
 * release stores it, lets it expire, and leaves it out of its lists.
 */
final class Notes {
  private Notes() {}

  /** The slot's key is the one to store it under, and its run is a number of the caller's. */
  static Entry of(UUID id, String tool, Origin.Slot slot, long user, long now) {
    return receipt(id, tool, null, 1, slot, user, Ending.of(Outcome.APPLIED, now, Held.NOTHING));
  }

  /** One that says only that it is there, and what its number is. */
  static Entry of(String tool, Origin.Slot slot, long now) {
    return of(InvocationIds.next(now), tool, slot, Origin.NO_USER, now);
  }

  /** One from which this success can be replayed. */
  static Entry of(Attempt success, Origin.Slot slot, long user, Held result, long now) {
    return receipt(
        success.id(),
        success.tool().name(),
        success.firstSpan(),
        success.number(),
        slot,
        user,
        Ending.of(Outcome.APPLIED, now, result));
  }

  static long numberOf(Entry note) {
    return note.origin().slots().get(0).run();
  }

  private static Entry receipt(
      UUID id,
      String tool,
      @Nullable SpanRef span,
      int attempts,
      Origin.Slot slot,
      long user,
      Ending ending) {
    Origin.Windows windows = new Origin.Windows(slot.keep(), slot.keep(), slot.keep());
    Origin origin = new Origin(id, tool, null, span, windows, List.of(slot)).madeBy(user, null);
    return new Entry(origin, attempts, false, false, ending);
  }
}
