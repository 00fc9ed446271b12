package dev.holdfire.agent.engine.send;

import dev.holdfire.agent.engine.model.BoundedMap;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.policy.Retries;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;

/** The requests that clients created in one attempt of a retry inside a write's body. */
public final class SendHistory {
  /** This many are enough for requests that are under way together. */
  private static final int RECENT = 64;

  private final IssuedOrdinals issued;
  private final List<Send> writes = new ArrayList<>(0);
  private final Deque<Send> recent = new ArrayDeque<>(0);
  private final Map<String, Integer> keyed = new HashMap<>(0);
  private boolean overflowed;

  /** A frame that keeps the history of the requests created inside it. */
  public interface Keeper {
    SendHistory sends();
  }

  /** The numbers in the derived keys of one retry, which all its attempts share. */
  public static final class IssuedOrdinals {
    private final Map<String, List<Integer>> byTarget = new HashMap<>(0);

    private synchronized int at(String target, int position, IntSupplier next) {
      List<Integer> ordinals = byTarget.computeIfAbsent(target, unused -> new ArrayList<>());
      if (position == ordinals.size()) {
        ordinals.add(next.getAsInt());
      }
      return ordinals.get(position);
    }
  }

  public SendHistory(IssuedOrdinals issued) {
    this.issued = issued;
  }

  /** What the requests say about an attempt that failed with this chain of errors, or a result. */
  public synchronized Retries.Sent facts(List<Throwable> chain) {
    List<Send> unsafe = writes.stream().filter(Send::forbidsRebuilding).toList();
    return new Retries.Sent(
        overflowed || !unsafe.isEmpty(),
        unsafe.stream()
            .anyMatch(send -> send.outcome() == null || send.outcome() == SendOutcome.LOST),
        explain(chain));
  }

  synchronized void created(Send send) {
    if (recent.size() == RECENT) {
      recent.removeFirst();
    }
    recent.addLast(send);
    if (send.isHarmless()) {
      return;
    }
    if (writes.size() < BoundedMap.LIMIT) {
      writes.add(send);
    } else {
      overflowed |= send.forbidsRebuilding();
    }
  }

  /** The number that an earlier attempt gave its request at this position, or else a new one. */
  synchronized int nextOrdinal(String target, IntSupplier next) {
    return issued.at(target, keyed.merge(target, 1, Integer::sum) - 1, next);
  }

  /**
   * Whether a request accounts for the attempt's failure. If the last was answered well, or the
   * error is a loss that it did not have, something that no hook sees may have been the write.
   */
  private boolean explain(List<Throwable> chain) {
    if (recent.isEmpty()) {
      return false;
    }
    SendOutcome last = recent.getLast().outcome();
    if (chain.isEmpty()
        || last == null
        || recent.stream().anyMatch(send -> send.threwAnyOf(chain))) {
      return true;
    }
    boolean isForeign =
        Errors.isFromDatabase(chain.get(0))
            || (last != SendOutcome.LOST && Errors.isLoss(chain.get(0)));
    return last != SendOutcome.ANSWERED && !isForeign;
  }
}
