package dev.holdfire.agent.engine;

import dev.holdfire.agent.engine.Send.Ending;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The requests that clients created in one attempt of a retry inside a write's body. */
final class AttemptSends {
  /** Enough for requests that are under way together. */
  private static final int RECENT = 64;

  private final List<Send> writes = new ArrayList<>(0);
  private final Deque<Send> recent = new ArrayDeque<>(0);
  private final Map<String, Integer> keyed = new HashMap<>(0);
  private boolean overflowed;

  synchronized void created(Send send) {
    if (recent.size() == RECENT) {
      recent.removeFirst();
    }
    recent.addLast(send);
    if (send.isHarmless()) {
      return;
    }
    if (writes.size() < Newest.LIMIT) {
      writes.add(send);
    } else {
      overflowed |= send.forbidsRetry();
    }
  }

  /** How many requests to this target have had a derived key in the attempt, before this one. */
  synchronized int nextPosition(String target) {
    return keyed.merge(target, 1, Integer::sum) - 1;
  }

  /** Whether a write may have reached the server, and another attempt could repeat it. */
  synchronized boolean forbidRetry() {
    return overflowed || writes.stream().anyMatch(Send::forbidsRetry);
  }

  synchronized boolean aWriteWasLost() {
    return writes.stream()
        .filter(Send::forbidsRetry)
        .anyMatch(send -> send.ending() == null || send.ending() == Ending.LOST);
  }

  /**
   * Whether a request accounts for the attempt's failure. If the last was answered well, or the
   * error is a loss that it did not have, something that no hook sees may have been the write.
   *
   * @param chain empty for a retry on a result
   */
  synchronized boolean explain(List<Throwable> chain) {
    if (recent.isEmpty()) {
      return false;
    }
    Ending ending = recent.getLast().ending();
    if (chain.isEmpty()
        || ending == null
        || recent.stream().anyMatch(send -> send.threwAnyOf(chain))) {
      return true;
    }
    boolean isForeign =
        Errors.isFromDatabase(chain.get(0))
            || (ending != Ending.LOST && Errors.isLoss(chain.get(0)));
    return ending != Ending.ANSWERED && !isForeign;
  }
}
