package dev.holdfire.agent.ledger.memory;

import dev.holdfire.Outcome;
import dev.holdfire.agent.heap.Budget;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Doubts;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.Origin.Slot;
import dev.holdfire.agent.ledger.Records;
import dev.holdfire.agent.ledger.Verdict;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A ledger for one process, within a {@link Budget}. Each call belongs to a {@link Stripe}, whose
 * lock orders all that happens to it, so that threads seldom wait for each other. The application's
 * objects are in {@link HeldObjects}, which gets the bytes that the stripes leave.
 */
public final class MemoryLedger implements Ledger {
  private static final int USUAL_STRIPES = 16;
  private static final long MIN_STRIPE_BYTES = 1_000_000;

  private final Stripe[] stripes;
  private final HeldObjects objects;
  private final SetAside setAside;
  private final Losses losses;
  private final History history;
  private final Clock clock;

  /** Only its holder may lock one stripe inside another, so no two threads wait for each other. */
  private final Object acrossStripes = new Object();

  public MemoryLedger(long bytes, Clock clock) {
    this(new Budget(bytes), Duration.ZERO, clock);
  }

  public MemoryLedger(Budget budget, Duration keepExpired, Clock clock) {
    long bytes = budget.forRecords();
    long count =
        Math.max(
            Math.min(USUAL_STRIPES, bytes / MIN_STRIPE_BYTES),
            1 + bytes / PackedSuccesses.MAX_BYTES);
    this.clock = clock;
    this.history = new History(budget, keepExpired, clock);
    this.objects = new HeldObjects(budget);
    this.setAside = new SetAside(clock);
    this.losses = new Losses(budget, history, clock);
    this.stripes =
        Stream.generate(() -> new Stripe(bytes / count, budget, clock, objects, setAside, losses))
            .limit(count)
            .toArray(Stripe[]::new);
  }

  @Override
  public @Nullable Entry get(Digest call) {
    return stripeOf(call).get(call);
  }

  @Override
  public boolean replace(Digest call, @Nullable Entry expected, @Nullable Entry next) {
    try {
      return stripeOf(call).replace(call, expected, next);
    } finally {
      afterChange();
    }
  }

  @Override
  public boolean end(Digest call, Entry seen, Ending ending, @Nullable Verdict verdict) {
    try {
      Stripe stripe = stripeOf(call);
      if (verdict == null && stripe.endUnlessInRequest(call, seen, ending)) {
        return true;
      }
      synchronized (acrossStripes) {
        return stripe.end(
            call,
            seen,
            ending,
            verdict,
            (before, ended) -> leaveReceiptsAndVerdict(call, before, ended, verdict));
      }
    } finally {
      afterChange();
    }
  }

  @Override
  public boolean endOnRecord(UUID id, Records.State seen, Outcome outcome, Verdict verdict) {
    return history.resolveOnRecord(id, seen, outcome, verdict);
  }

  @Override
  public boolean extend(Digest call, Entry seen, long window) {
    return replace(call, seen, seen.heldFor(window));
  }

  @Override
  public @Nullable Digest findResolved(UUID id) {
    History.Past past = history.find(id);
    return past == null ? null : past.call();
  }

  @Override
  public void noteUncommitted(Digest call) {
    stripeOf(call).noteUncommitted(call);
  }

  @Override
  public @Nullable Digest findUnsettled(UUID id) {
    for (Stripe stripe : stripes) {
      Digest call = stripe.findUnsettled(id);
      if (call != null) {
        return call;
      }
    }
    return null;
  }

  @Override
  public @Nullable Digest findSetAside(Digest sharedCall) {
    return setAside.find(sharedCall);
  }

  @Override
  public boolean hasForgottenReceipts(Slot slot, long user) {
    return losses.includeReceiptsOfOtherRuns(slot, user);
  }

  @Override
  public long countInDoubt() {
    return Stream.of(stripes).mapToLong(Stripe::countInDoubt).sum();
  }

  @Override
  public Map<String, Doubts> doubtsByTool() {
    Map<String, Doubts> byTool = new HashMap<>();
    for (Stripe stripe : stripes) {
      stripe.addDoubtsTo(byTool);
    }
    return byTool;
  }

  @Override
  public boolean isAvailable() {
    return Stream.of(stripes).allMatch(Stripe::hasRoomForEveryTool);
  }

  @Override
  public long countExpiredInDoubt() {
    return losses.countExpiredInDoubt();
  }

  @Override
  public long countForgotten() {
    return losses.countForgotten();
  }

  @Override
  public void prune() {
    for (Stripe stripe : stripes) {
      stripe.dropExpired();
    }
    losses.dropExpired();
    history.dropOld();
    afterChange();
  }

  @Override
  public boolean clear() {
    for (Stripe stripe : stripes) {
      stripe.clear();
    }
    losses.clear();
    history.shedDownTo(0);
    return true;
  }

  @Override
  public Records records() {
    return new EntryRecords(this, history, clock);
  }

  /** The invocation's entry, if it is running or held in doubt. */
  @Nullable Entry unsettled(UUID id) {
    Digest call = findUnsettled(id);
    Entry entry = call == null ? null : get(call);
    return entry != null && entry.id().equals(id) ? entry : null;
  }

  List<Entry> unsettled() {
    return Stream.of(stripes).flatMap(stripe -> stripe.unsettled().stream()).toList();
  }

  private void leaveReceiptsAndVerdict(
      Digest call, Entry before, Entry ended, @Nullable Verdict verdict) {
    ended.receipts(verdict == null).forEach((key, receipt) -> stripeOf(key).put(key, receipt));
    if (verdict != null) {
      history.resolved(call, before, ended.outcome(), verdict);
    }
  }

  /** The log is the application's stream, so no lock may be held. */
  private void afterChange() {
    history.shedIfOverdrawn();
    objects.shedIfOverdrawn();
    losses.log();
  }

  private Stripe stripeOf(Digest call) {
    return stripes[KeyIndex.spread(call.fourth(), stripes.length)];
  }
}
