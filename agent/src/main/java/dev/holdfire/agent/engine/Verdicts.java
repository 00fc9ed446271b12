package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.Verdict;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Settles calls that ended in doubt, for a probe, the application or the command line. */
public final class Verdicts {
  private final Ledger ledger;
  private final Clock clock;

  public Verdicts(Ledger ledger, Clock clock) {
    this.ledger = ledger;
    this.clock = clock;
  }

  /** False if the id names no call that has ended in doubt, or another verdict came first. */
  public boolean resolve(UUID id, Outcome outcome, Verdict verdict) {
    Doubt doubt = find(id);
    return doubt != null && resolve(doubt.call, doubt.entry, outcome, Held.NOTHING, verdict);
  }

  /**
   * Settles the writes in doubt inside the call alike. Has no effect if the call has been run or
   * settled since it was {@code seen}.
   */
  boolean resolve(Digest call, Entry seen, Outcome outcome, Held result, Verdict verdict) {
    if (!ledger.end(call, seen, Ending.of(outcome, clock.now(), result), verdict)) {
      result.release();
      return false;
    }
    Ending alike = Ending.of(outcome, clock.now(), Held.NOTHING);
    Deque<UUID> nested = new ArrayDeque<>(Objects.requireNonNull(seen.ending()).nestedInDoubt());
    while (!nested.isEmpty()) {
      Doubt inner = find(nested.remove());
      if (inner != null && ledger.end(inner.call, inner.entry, alike, verdict)) {
        nested.addAll(Objects.requireNonNull(inner.entry.ending()).nestedInDoubt());
      }
    }
    return true;
  }

  private @Nullable Doubt find(UUID id) {
    Digest call = ledger.findUnsettled(id);
    Entry entry = call == null ? null : ledger.get(call);
    if (call == null || entry == null || entry.running() || !entry.id().equals(id)) {
      return null;
    }
    return entry.outcome().isInDoubt() ? new Doubt(call, entry) : null;
  }

  private record Doubt(Digest call, Entry entry) {}
}
