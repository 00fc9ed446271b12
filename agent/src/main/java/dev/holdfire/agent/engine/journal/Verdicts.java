package dev.holdfire.agent.engine.journal;

import dev.holdfire.Outcome;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.Verdict;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Settles calls that ended in doubt, for a probe, the application or the command line. */
public final class Verdicts {
  private final Journal journal;
  private final Ledger ledger;

  private record Doubt(Digest key, Entry entry) {}

  public Verdicts(Journal journal) {
    this.journal = journal;
    this.ledger = journal.view();
  }

  /** For a process that runs no calls itself. */
  public Verdicts(Ledger ledger, Clock clock) {
    this(new Journal(ledger, () -> null, clock));
  }

  /** False if the id names no call that has ended in doubt, or another verdict came first. */
  public boolean resolve(UUID id, Outcome outcome, Verdict verdict) {
    journal.backlog().catchUpAll();
    Doubt doubt = find(id);
    return doubt != null && resolve(doubt, outcome, Held.NOTHING, verdict);
  }

  /** Settles the call as applied with this result. False if it has changed since it was seen. */
  public boolean resolveAsApplied(
      Digest key, Entry seen, @Nullable Object result, Verdict verdict) {
    return resolve(new Doubt(key, seen), Outcome.APPLIED, ledger.keep(result), verdict);
  }

  public boolean resolveAsNotApplied(Digest key, Entry seen, Verdict verdict) {
    return resolve(new Doubt(key, seen), Outcome.NOT_APPLIED, Held.NOTHING, verdict);
  }

  /** The writes in doubt inside the call are settled alike. */
  private boolean resolve(Doubt doubt, Outcome outcome, Held result, Verdict verdict) {
    if (!journal.settle(doubt.key, doubt.entry, outcome, result, verdict)) {
      result.release();
      return false;
    }
    Deque<UUID> nested = new ArrayDeque<>(nestedIn(doubt));
    while (!nested.isEmpty()) {
      Doubt inner = find(nested.remove());
      if (inner != null && journal.settle(inner.key, inner.entry, outcome, Held.NOTHING, verdict)) {
        nested.addAll(nestedIn(inner));
      }
    }
    return true;
  }

  private static List<UUID> nestedIn(Doubt doubt) {
    return Objects.requireNonNull(doubt.entry.ending()).nestedInDoubt();
  }

  private @Nullable Doubt find(UUID id) {
    Digest key = ledger.findUnsettled(id);
    Entry entry = key == null ? null : ledger.get(key);
    if (key == null || entry == null || entry.running() || !entry.id().equals(id)) {
      return null;
    }
    return entry.outcome().isInDoubt() ? new Doubt(key, entry) : null;
  }
}
