package dev.holdfire.agent.ledger.memory;

import dev.holdfire.agent.heap.Budget;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Expiries;
import dev.holdfire.agent.ledger.Origin.Slot;
import dev.holdfire.agent.log.Log;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/** Counts and reports what the ledger let go of while it still mattered. */
final class Losses {
  private final Clock clock;
  private final History history;
  private final ForgottenRequests requests;
  private final Expiries expiries = new Expiries();
  private final AtomicLong forgotten = new AtomicLong();

  /** They are noted under a stripe's lock, and logged outside it. */
  private final Queue<Runnable> notices = new ConcurrentLinkedQueue<>();

  Losses(Budget budget, History history, Clock clock) {
    this.history = history;
    this.clock = clock;
    this.requests = new ForgottenRequests(budget, clock);
  }

  void expired(Entry entry) {
    if (entry.outcome().isInDoubt()) {
      history.expired(entry);
      notices.add(() -> expiries.add(entry.origin().tool(), entry.id().toString()));
    }
  }

  /** Keeps a doubt on record if its entry goes to another invocation. */
  void replaced(Entry old, Entry next) {
    if (old.isDoubtThatYieldsTo(next)) {
      history.expired(old);
    }
  }

  void forgot(Row row) {
    Entry entry = row.entry();
    long now = clock.now();
    if (now < entry.expiresAt() && entry.holdsRepeats(now)) {
      if (Layout.isReceipt(row.call, entry)) {
        Slot slot = entry.origin().slots().get(0);
        requests.add(slot.request(), slot.run(), entry.origin().user(), entry.expiresAt());
      }
      count(row.tool(), 1);
    }
  }

  void forgot(Page page) {
    if (page.holdsRepeats() && page.live() > 0 && clock.now() < page.holdsUntil()) {
      for (int place = 0; page.layout.isReceipt() && place < page.size(); place++) {
        if (page.isLive(place)) {
          requests.add(page.request(place), page.run(place), page.user(place), page.expiresAt());
        }
      }
      count(page.tool(), page.live());
    }
  }

  boolean includeReceiptsOfOtherRuns(Slot slot, long user) {
    return requests.includeOtherRuns(slot, user);
  }

  void dropExpired() {
    requests.dropExpired(clock.now());
  }

  void clear() {
    requests.dropExpired(Clock.NEVER);
  }

  long countExpiredInDoubt() {
    return expiries.count();
  }

  long countForgotten() {
    return forgotten.get();
  }

  void log() {
    for (Runnable notice; (notice = notices.poll()) != null; ) {
      notice.run();
    }
  }

  private void count(String tool, int successes) {
    long soFar = forgotten.addAndGet(successes);
    notices.add(
        () ->
            Log.warn(
                "forgot " + tool,
                () ->
                    "The memory ledger is full and forgot the oldest successes of %s early: a repeat of those would run again. Forgotten so far: %d. Raise holdfire.memory, or use a SQL ledger."
                        .formatted(tool, soFar)));
  }
}
