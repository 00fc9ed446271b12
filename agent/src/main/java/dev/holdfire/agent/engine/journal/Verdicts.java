package dev.holdfire.agent.engine.journal;

import dev.holdfire.Outcome;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.Reason;
import dev.holdfire.agent.ledger.Records;
import dev.holdfire.agent.ledger.Records.State;
import dev.holdfire.agent.ledger.Verdict;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Settles calls that ended in doubt, for a probe, the application or an operator. */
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

  /** Records the outcomes that the store could not take at the time, so that verdicts meet them. */
  public void catchUp() {
    journal.backlog().catchUpAll();
  }

  /** False if the id names no call that is held in doubt, or another verdict came first. */
  public boolean resolve(UUID id, Outcome outcome, Verdict verdict) {
    catchUp();
    Doubt doubt = find(id);
    return doubt != null && resolve(doubt, outcome, Held.NOTHING, verdict);
  }

  /** Settles the call as applied with this result. False if it has changed since it was seen. */
  public boolean resolveAsApplied(
      Digest key, Entry seen, @Nullable Object result, Verdict verdict) {
    return resolve(new Doubt(key, seen), Outcome.APPLIED, ledger.keep(result), verdict);
  }

  /** Settles it with no result. False if it has been run or settled since it was seen. */
  public boolean resolveAsSeen(Digest key, Entry seen, Outcome outcome, Verdict verdict) {
    return resolve(new Doubt(key, seen), outcome, Held.NOTHING, verdict);
  }

  public boolean resolveAsNotApplied(Digest key, Entry seen, Verdict verdict) {
    return resolveAsSeen(key, seen, Outcome.NOT_APPLIED, verdict);
  }

  /** Settles one call that is held in doubt or has expired. False if it is neither. */
  public boolean resolveAlone(UUID id, Outcome outcome, Verdict verdict) {
    Doubt held = find(id);
    return held != null
        ? journal.settle(held.key, held.entry, outcome, Held.NOTHING, verdict)
        : journal.settleOnRecord(id, State.EXPIRED, outcome, verdict);
  }

  /**
   * Whether a call may have been attempted since its last verdict, which then cannot be amended. An
   * attempt after "not applied" keeps the id, and one after "applied" has a new one.
   */
  public boolean mayHaveRunSince(Records.Call call, Records.Resolution last) {
    Digest key = ledger.findResolved(UUID.fromString(call.id()));
    return key != null && !isUntouched(ledger.get(key), call, last);
  }

  /** Gives one call the other verdict. False if it has been attempted or amended since the last. */
  public boolean amendAlone(
      Records.Call call, Records.Resolution last, Outcome outcome, Verdict verdict) {
    UUID id = UUID.fromString(call.id());
    Digest key = ledger.findResolved(id);
    Entry entry = key == null ? null : ledger.get(key);
    if (key != null && !isUntouched(entry, call, last)) {
      return false;
    }
    return (key == null || entry == null)
        ? journal.settleOnRecord(id, State.of(last.outcome()), outcome, verdict)
        : journal.amend(key, entry, outcome, verdict);
  }

  /** Adds nanoseconds to the hold of one call in doubt. False if it has no hold. */
  public boolean extendAlone(UUID id, long more) {
    for (Doubt held = find(id); held != null; held = find(id)) {
      if (journal.extend(held.key, held.entry, more)) {
        return true;
      }
    }
    return false;
  }

  /** Makes a change to each of these calls, and to those inside each one that it succeeds on. */
  public void throughNested(List<UUID> outermost, Predicate<Records.Call> change) {
    Set<UUID> met = new HashSet<>();
    for (Deque<UUID> next = new ArrayDeque<>(outermost); !next.isEmpty(); ) {
      UUID id = next.remove();
      Records.Call call = met.add(id) ? ledger.records().find(id) : null;
      if (call != null && change.test(call)) {
        next.addAll(call.nested());
      }
    }
  }

  /** The writes in doubt inside the call are settled alike. */
  private boolean resolve(Doubt doubt, Outcome outcome, Held result, Verdict verdict) {
    List<UUID> nested = nestedIn(doubt);
    if (!journal.settle(doubt.key, doubt.entry, outcome, result, verdict)) {
      result.release();
      return false;
    }
    throughNested(nested, inner -> resolveAlone(UUID.fromString(inner.id()), outcome, verdict));
    return true;
  }

  /** An entry that is gone before its hold would have ended may have been a later attempt's. */
  private static boolean isUntouched(
      @Nullable Entry entry, Records.Call call, Records.Resolution last) {
    if (entry == null) {
      return !call.endsLater();
    }
    return entry.id().toString().equals(call.id())
        && entry.outcome() == last.outcome()
        && (last.outcome() == Outcome.APPLIED || entry.attempts() == last.attempts());
  }

  private List<UUID> nestedIn(Doubt doubt) {
    Ending ending = Objects.requireNonNull(doubt.entry.ending());
    Records.Call crashed =
        ending.reason() == Reason.CRASHED ? ledger.records().find(doubt.entry.id()) : null;
    return crashed != null ? crashed.nested() : ending.nestedInDoubt();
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
