package dev.holdfire.agent.engine;

import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The failure counts of one outermost retry or turn, or of one thread. */
final class Tallies {
  private final Map<Digest, Tally> byCall = new Newest<>();

  /** Until when each tool may have a count, which spares healthy reads their digest. */
  private final Map<String, Long> failingUntil = new HashMap<>();

  private volatile boolean everFailed;

  /** Those of the outermost retry or turn around the frame, else new ones. */
  static Tallies sharedBy(@Nullable Frame frame) {
    Tallies shared = around(frame);
    return shared != null ? shared : new Tallies();
  }

  /** Null outside any retry and turn. Each of those shares the counts of the next one out. */
  static @Nullable Tallies around(@Nullable Frame from) {
    for (Frame frame = Frame.unclosed(from); frame != null; frame = frame.parent()) {
      if (frame instanceof RetryAttempt attempt) {
        return attempt.loop.tallies();
      } else if (frame instanceof ToolRequest request) {
        return request.turn.tallies;
      }
    }
    return null;
  }

  /** Cheap enough for every call. */
  boolean isEmpty() {
    return !everFailed;
  }

  boolean mayHave(Tool tool, long now) {
    if (!everFailed) {
      return false;
    }
    synchronized (this) {
      failingUntil.values().removeIf(until -> now >= until);
      if (failingUntil.isEmpty()) {
        byCall.clear();
        everFailed = false;
      }
      return failingUntil.containsKey(tool.id());
    }
  }

  synchronized @Nullable Tally find(Digest call, long now) {
    Tally tally = byCall.get(call);
    if (tally != null && tally.isOver(now)) {
      byCall.remove(call);
      return null;
    }
    return tally;
  }

  /** Counts an attempt that ran. Identical calls that run side by side each start a count. */
  synchronized void failed(
      Digest call, Attempt attempt, long startedAt, long now, Held error, @Nullable String type) {
    Tally earlier = byCall.remove(call);
    int failures =
        earlier != null && earlier.continuesWith(attempt, startedAt) ? earlier.failures() + 1 : 1;
    Tally tally = new Tally(attempt, failures, startedAt, now, error, type, null);
    byCall.put(call, tally);
    failingUntil.merge(attempt.tool().id(), tally.resetsAt(), Math::max);
    everFailed = true;
  }

  /** A refusal takes a number, and neither counts nor delays the reset. */
  synchronized void refused(Digest call, Attempt attempt) {
    byCall.computeIfPresent(call, (key, tally) -> tally.with(attempt, tally.retriedBy()));
  }

  synchronized void retrying(Digest call, RetryLoop retry) {
    Tally tally = byCall.computeIfPresent(call, (key, known) -> known.with(known.last(), retry));
    if (tally != null) {
      failingUntil.put(tally.last().tool().id(), Long.MAX_VALUE);
    }
  }

  void reset(Digest call) {
    if (everFailed) {
      synchronized (this) {
        byCall.remove(call);
      }
    }
  }
}
