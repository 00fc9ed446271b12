package dev.holdfire.agent.ledger.memory;

import dev.holdfire.Outcome;
import dev.holdfire.agent.heap.Budget;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Host;
import dev.holdfire.agent.ledger.Records.Resolution;
import dev.holdfire.agent.ledger.Records.State;
import dev.holdfire.agent.ledger.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The doubts that have expired or were given a verdict, for as long as there is room. */
final class History {
  private static final int VERDICT_BYTES = 200;

  private final Budget budget;
  private final long keep;
  private final Clock clock;

  /** Each has its oldest first. They are apart, so that a flood of one kind leaves the other. */
  private final Map<UUID, Past> expired = new LinkedHashMap<>();

  private final Map<UUID, Past> resolved = new LinkedHashMap<>();
  private volatile long bytes;

  /**
   * @param call whose hold a verdict has settled; null if the hold had expired before
   */
  record Past(
      Entry doubt, @Nullable Digest call, State state, List<Resolution> verdicts, long closedAt) {
    long bytes() {
      long all = Row.estimate(doubt);
      for (Resolution verdict : verdicts) {
        all += VERDICT_BYTES + Row.bytesOf(verdict.by()) + Row.bytesOf(verdict.reason());
      }
      return all;
    }
  }

  History(Budget budget, Duration keep, Clock clock) {
    this.budget = budget;
    this.keep = keep.toNanos();
    this.clock = clock;
  }

  /** Takes a doubt whose hold has run out, or whose place another invocation takes. */
  synchronized void expired(Entry doubt) {
    long since = Objects.requireNonNull(doubt.ending()).at();
    long endedAt = Math.min(clock.now(), doubt.expiresAt());
    Entry kept = withoutObjects(doubt).heldFor(endedAt - since);
    put(new Past(kept, null, State.EXPIRED, verdictsOn(doubt.id()), endedAt));
  }

  /** Takes a verdict on an entry that was in doubt, or that an earlier verdict had settled. */
  synchronized void resolved(Digest call, Entry before, Outcome outcome, Verdict verdict) {
    Past known = find(before.id());
    Entry doubt =
        known == null || before.outcome().isInDoubt() ? withoutObjects(before) : known.doubt;
    addVerdict(doubt, call, before.attempts(), outcome, verdict);
  }

  /** False unless the record still has the state that was seen. */
  synchronized boolean resolveOnRecord(UUID id, State seen, Outcome outcome, Verdict verdict) {
    Past past = find(id);
    if (past == null || past.state != seen) {
      return false;
    }
    addVerdict(past.doubt, past.call, past.doubt.attempts(), outcome, verdict);
    return true;
  }

  synchronized @Nullable Past find(UUID id) {
    Past past = expired.containsKey(id) ? expired.get(id) : resolved.get(id);
    return past != null && isKept(past, clock.now()) ? past : null;
  }

  synchronized List<Past> all() {
    long now = clock.now();
    return Stream.concat(expired.values().stream(), resolved.values().stream())
        .filter(past -> isKept(past, now))
        .toList();
  }

  List<Resolution> verdictsOn(UUID id) {
    Past past = find(id);
    return past == null ? List.of() : past.verdicts;
  }

  /** Nearly every change of the ledger asks, and finds it empty or within its share. */
  void shedIfOverdrawn() {
    if (bytes > 0 && bytes > budget.forHistory()) {
      shedDownTo(budget.forHistory());
    }
  }

  /** Verdicts are not quite in the order of their ends, so a few may wait behind a later one. */
  synchronized void dropOld() {
    long now = clock.now();
    for (Map<UUID, Past> kind : List.of(expired, resolved)) {
      while (!kind.isEmpty() && !isKept(kind.values().iterator().next(), now)) {
        remove(kind.keySet().iterator().next());
      }
    }
  }

  synchronized void shedDownTo(long limit) {
    while (bytes > limit) {
      remove((expired.size() > resolved.size() ? expired : resolved).keySet().iterator().next());
    }
  }

  private void addVerdict(
      Entry doubt, @Nullable Digest call, int attempts, Outcome outcome, Verdict verdict) {
    long now = clock.now();
    List<Resolution> verdicts = new ArrayList<>(verdictsOn(doubt.id()));
    verdicts.add(
        new Resolution(
            doubt.origin().tool(),
            attempts,
            outcome,
            Clock.toInstant(now),
            verdict.by(),
            Host.NAME,
            verdict.reason()));
    long closedAt = doubt.expiresAt() == Clock.NEVER ? now : Math.max(now, doubt.expiresAt());
    put(new Past(doubt, call, State.of(outcome), List.copyOf(verdicts), closedAt));
  }

  private boolean isKept(Past past, long now) {
    return now < Clock.after(past.closedAt, keep);
  }

  private void put(Past past) {
    remove(past.doubt.id());
    (past.state == State.EXPIRED ? expired : resolved).put(past.doubt.id(), past);
    charge(past.bytes());
  }

  private void remove(UUID id) {
    Past past = expired.containsKey(id) ? expired.remove(id) : resolved.remove(id);
    if (past != null) {
      charge(-past.bytes());
    }
  }

  private synchronized void charge(long change) {
    bytes += change;
    budget.charge(change);
  }

  private static Entry withoutObjects(Entry entry) {
    Ending ending = Objects.requireNonNull(entry.ending());
    return entry.endedWith(ending.withoutResult().quoting(Held.NOTHING, Held.NOTHING));
  }
}
