package dev.holdfire.agent.engine.frame;

import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.BoundedMap;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The failure counts of one outermost retry or turn, or of one job on a thread. */
public final class FailureCounts {
  /**
   * So many need no place in the {@link FailureCountRoom}, so a flood cannot lift a retry's cap.
   */
  private static final int ALWAYS_KEPT = 8;

  private Map<Digest, FailureCount> byCall = new BoundedMap<>();
  private int places;

  /** Until when each tool may have a count, which spares healthy reads their digest. */
  private final Map<String, Long> failingUntil = new HashMap<>();

  private volatile boolean everFailed;

  /** How often tests have had all counts forgotten. Nobody has a list of them to clear. */
  private static final AtomicInteger RESETS = new AtomicInteger();

  private int resetsSeen;

  public static void forgetAll() {
    RESETS.incrementAndGet();
  }

  /** Those of the outermost retry or turn around the frame, else new ones. */
  public static FailureCounts sharedBy(@Nullable Frame frame) {
    FailureCounts shared = around(frame);
    return shared != null ? shared : new FailureCounts();
  }

  /** Null outside any retry and turn. Each of those shares the counts of the next one out. */
  public static @Nullable FailureCounts around(@Nullable Frame from) {
    for (Frame frame = Frame.unclosed(from); frame != null; frame = frame.parent()) {
      FailureCounts counts = frame.failureCounts();
      if (counts != null) {
        return counts;
      }
    }
    return null;
  }

  /**
   * Those that a call inside this frame is counted in: those of the thread's job, outside any retry
   * and turn.
   */
  public static FailureCounts forCallIn(@Nullable Frame frame) {
    FailureCounts shared = around(frame);
    return shared != null ? shared : ThreadState.current().failureCounts();
  }

  /** Whether nothing has failed. It takes no lock, since every call asks. */
  public boolean isEmpty() {
    return !everFailed;
  }

  public boolean mayHave(Tool tool, long now) {
    if (!everFailed) {
      return false;
    }
    synchronized (this) {
      dropIfForgotten();
      failingUntil.values().removeIf(until -> now >= until);
      if (failingUntil.isEmpty()) {
        byCall.clear();
        everFailed = false;
      }
      return failingUntil.containsKey(tool.id());
    }
  }

  public synchronized @Nullable FailureCount find(Digest call, long now) {
    dropIfForgotten();
    FailureCount count = byCall.get(call);
    if (count != null && count.isOver(now)) {
      byCall.remove(call);
      return null;
    }
    return count;
  }

  /** Counts an attempt that ran. Identical calls that run side by side each start a count. */
  public synchronized void failed(
      Digest call, Attempt attempt, long startedAt, long now, Held error, @Nullable String type) {
    dropIfForgotten();
    FailureCount earlier = byCall.remove(call);
    int failures =
        earlier != null && earlier.continuesWith(attempt, startedAt) ? earlier.failures() + 1 : 1;
    FailureCount count = new FailureCount(attempt, failures, startedAt, now, error, type, null);
    byCall.put(call, count);
    failingUntil.merge(attempt.tool().id(), count.resetsAt(), Math::max);
    everFailed = true;
  }

  /** A refusal takes a number, and neither counts nor delays the reset. */
  public synchronized void refused(Digest call, Attempt attempt) {
    byCall.computeIfPresent(call, (key, count) -> count.with(attempt, count.retriedBy()));
  }

  public synchronized void retrying(Digest call, FailureCount.Retrier retry) {
    FailureCount count =
        byCall.computeIfPresent(call, (key, known) -> known.with(known.last(), retry));
    if (count != null) {
      failingUntil.put(count.last().tool().id(), Long.MAX_VALUE);
    }
  }

  /** Keeps the failures so far, and lets the time budget begin anew. */
  public synchronized void restartBudget(Digest call, long now) {
    byCall.computeIfPresent(
        call,
        (key, count) ->
            new FailureCount(
                count.last(),
                count.failures(),
                now,
                count.lastEndedAt(),
                count.lastError(),
                count.errorClass(),
                count.retriedBy()));
  }

  public void reset(Digest call) {
    if (everFailed) {
      synchronized (this) {
        byCall.remove(call);
      }
    }
  }

  synchronized boolean takePlaceIfNeeded() {
    boolean isNeeded = byCall.size() > ALWAYS_KEPT + places;
    places += isNeeded ? 1 : 0;
    return isNeeded;
  }

  synchronized boolean givePlaceBackIfSpare() {
    boolean isSpare = byCall.size() < ALWAYS_KEPT + places;
    if (isSpare) {
      losePlace();
    }
    return isSpare;
  }

  synchronized void losePlace() {
    places--;
    if (byCall.size() > ALWAYS_KEPT + places) {
      byCall.remove(byCall.keySet().iterator().next());
    }
    if (places == 0) {
      // A map keeps its largest table, which no place would pay for.
      Map<Digest, FailureCount> copy = new BoundedMap<>();
      copy.putAll(byCall);
      byCall = copy;
    }
  }

  synchronized void dropThoseOver(long now) {
    byCall.values().removeIf(count -> count.isOver(now));
  }

  private void dropIfForgotten() {
    int resets = RESETS.get();
    if (resets != resetsSeen) {
      resetsSeen = resets;
      byCall.clear();
      failingUntil.clear();
    }
  }
}
