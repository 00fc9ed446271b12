package dev.holdfire.agent.ledger.memory;

import dev.holdfire.agent.heap.Budget;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.ledger.Origin.Slot;
import java.util.LinkedHashMap;
import java.util.Map;

/** The latest requests that have lost receipts, with the run that had left them. */
final class ForgottenRequests {
  private static final int BYTES = 120;

  private final Budget budget;
  private final Clock clock;
  private final long limit;
  private final Map<Long, Loss> oldestFirst = new LinkedHashMap<>();
  private volatile boolean isEmpty = true;

  /** Several runs count as no run, and several users as no user, which everybody meets. */
  private record Loss(long run, long user, long until) {
    Loss and(Loss other) {
      return new Loss(
          run == other.run ? run : Slot.NO_RUN,
          user == other.user ? user : Origin.NO_USER,
          Math.max(until, other.until));
    }

    boolean concerns(long caller) {
      return caller == user || caller == Origin.NO_USER || user == Origin.NO_USER;
    }
  }

  ForgottenRequests(Budget budget, Clock clock) {
    this.budget = budget;
    this.clock = clock;
    this.limit = budget.forForgottenRequests() / BYTES;
  }

  synchronized void add(long request, long run, long user, long until) {
    Loss loss = new Loss(run, user, until);
    Loss earlier = oldestFirst.remove(request);
    oldestFirst.put(request, earlier == null ? loss : loss.and(earlier));
    isEmpty = false;
    if (oldestFirst.size() > limit) {
      oldestFirst.remove(oldestFirst.keySet().iterator().next());
    } else if (earlier == null) {
      budget.charge(BYTES);
    }
  }

  /** A run that has lost only receipts of its own knows which calls it made. */
  boolean includeOtherRuns(Slot slot, long user) {
    if (isEmpty) {
      return false;
    }
    synchronized (this) {
      Loss loss = oldestFirst.get(slot.request());
      return loss != null
          && loss.run != slot.run()
          && loss.concerns(user)
          && clock.now() < loss.until;
    }
  }

  synchronized void dropExpired(long now) {
    int before = oldestFirst.size();
    oldestFirst.values().removeIf(loss -> now >= loss.until);
    budget.charge((long) BYTES * (oldestFirst.size() - before));
    isEmpty = oldestFirst.isEmpty();
  }
}
