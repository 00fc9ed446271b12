package dev.holdfire.agent.engine.frame;

import dev.holdfire.agent.heap.Budget;
import dev.holdfire.agent.ledger.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;

/**
 * The room that the failure counts of all threads, retries and turns share. Each of those keeps its
 * newest few counts whatever the others do, and needs a place here for every further one.
 */
public final class FailureCountRoom {
  /** A count with its key, its attempt, and its entries here and in its owner's map. */
  private static final int PLACE_BYTES = 320;

  private final Budget budget;
  private final Clock clock;

  /** The owner of each place, oldest first. */
  private final Deque<FailureCounts> places = new ArrayDeque<>();

  public FailureCountRoom(Budget budget, Clock clock) {
    this.budget = budget;
    this.clock = clock;
  }

  /** Follows each failure that is counted. When it is full, the oldest place changes hands. */
  public void makeRoomFor(FailureCounts counts) {
    if (counts.takePlaceIfNeeded()) {
      synchronized (this) {
        places.add(counts);
        if (places.size() > budget.forFailureCounts() / PLACE_BYTES) {
          places.remove().losePlace();
        } else {
          budget.charge(PLACE_BYTES);
        }
      }
    }
  }

  /** Drops the counts that are over, which an idle thread would never do itself. */
  public synchronized void prune() {
    long now = clock.now();
    Set.copyOf(places).forEach(counts -> counts.dropThoseOver(now));
    int before = places.size();
    for (int left = before; left > 0; left--) {
      FailureCounts counts = places.remove();
      if (!counts.givePlaceBackIfSpare()) {
        places.add(counts);
      }
    }
    budget.charge((long) PLACE_BYTES * (places.size() - before));
  }
}
