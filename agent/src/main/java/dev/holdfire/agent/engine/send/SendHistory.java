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
import org.jspecify.annotations.Nullable;

/** The requests that clients created in one attempt of a retry inside a write's body. */
public final class SendHistory {
  /** This many are enough for requests that are under way together. */
  private static final int RECENT = 64;

  private final AcrossAttempts shared;
  private final List<Send> writes = new ArrayList<>(0);
  private final Deque<Send> recent = new ArrayDeque<>(0);
  private final Map<String, Integer> keyed = new HashMap<>(0);
  private boolean overflowed;

  /** A frame that keeps the history of the requests created inside it. */
  public interface Keeper {
    SendHistory sends();
  }

  /** What the attempts of one retry share: the numbers in derived keys, and unprocessed items. */
  public static final class AcrossAttempts {
    private final Map<String, List<Integer>> byTarget = new HashMap<>(0);
    private final List<Object> unprocessed = new ArrayList<>(0);

    /** The first attempt in which a batch was applied only in part. */
    private @Nullable SendHistory firstInPart;

    private synchronized int at(String target, int position, IntSupplier next) {
      List<Integer> ordinals = byTarget.computeIfAbsent(target, unused -> new ArrayList<>());
      if (position == ordinals.size()) {
        ordinals.add(next.getAsInt());
      }
      return ordinals.get(position);
    }
  }

  public SendHistory(AcrossAttempts shared) {
    this.shared = shared;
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

  void leftOver(List<?> items, List<?> unprocessed) {
    synchronized (shared) {
      if (shared.firstInPart == null) {
        shared.firstInPart = this;
      }
      shared.unprocessed.removeAll(items);
      shared.unprocessed.addAll(unprocessed);
    }
  }

  /** False if an earlier attempt may have applied one of these items of a batch. */
  @SuppressWarnings("ReferenceEquality")
  boolean mayCarry(List<?> items) {
    synchronized (shared) {
      List<Object> left = new ArrayList<>(shared.unprocessed);
      return shared.firstInPart == null
          || shared.firstInPart == this
          || items.stream().allMatch(left::remove);
    }
  }

  /** The number that an earlier attempt gave its request at this position, or else a new one. */
  synchronized int nextOrdinal(String target, IntSupplier next) {
    return shared.at(target, keyed.merge(target, 1, Integer::sum) - 1, next);
  }

  /** Takes back the latest position. Returns whether its number is free for another request. */
  synchronized boolean giveBack(String target, int ordinal) {
    int position = keyed.getOrDefault(target, 0) - 1;
    synchronized (shared) {
      List<Integer> ordinals = shared.byTarget.getOrDefault(target, List.of());
      if (position < 0 || ordinals.get(position) != ordinal) {
        return false;
      }
      keyed.put(target, position);
      return position == ordinals.size() - 1 && ordinals.remove((Integer) ordinal);
    }
  }

  @SuppressWarnings("ReferenceEquality")
  boolean isOtherAttempt(SendHistory other) {
    return other != this && other.shared == shared;
  }

  /**
   * Whether a request accounts for the attempt's failure. If the last was answered well, or the
   * error is a loss that it did not have, something that no hook sees may have been the write.
   */
  private boolean explain(List<Throwable> chain) {
    if (recent.isEmpty()) {
      return false;
    }
    SendOutcome last = recent.getLast().outcomeOfRest();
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
