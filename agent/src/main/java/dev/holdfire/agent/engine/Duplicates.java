package dev.holdfire.agent.engine;

import dev.holdfire.agent.heap.WeakIdentityMap;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Recognises the duplicate writes that observe mode lets run. */
final class Duplicates {
  /** The source of a repeat that no known retry made: a loop, or a person. */
  private static final String CALLER = "caller";

  /** The same, where a model or an MCP client asked again. */
  private static final String MODEL = "model";

  /** For each retry, the attempt that first called each observed tool. */
  private static final WeakIdentityMap<RetryLoop, Map<String, WeakReference<RetryAttempt>>>
      FIRST_CALLS = new WeakIdentityMap<>();

  private Duplicates() {}

  /** The retry source that makes this attempt a duplicate. Null if it is none. */
  static @Nullable String source(Call call, Attempt attempt) {
    if (call.tool.enforced() || !call.tool.isUnsafeToRepeat()) {
      return null;
    }
    List<RetryAttempt> retries = RetryAttempt.around(call);
    Decision decision = attempt.decision();
    if (decision == Decision.REFUSE_ABANDONED && !retries.isEmpty()) {
      return retries.get(0).loop.source;
    }
    boolean isSameCall =
        decision == Decision.REPLAY
            || decision == Decision.REFUSE_RUNNING
            || decision == Decision.REFUSE_IN_DOUBT
            || decision == Decision.REFUSE_APPLIED;
    String source = null;
    for (RetryAttempt retry : retries) {
      // The ledger takes it for new if the first one succeeded, or the arguments have changed.
      boolean isRedone = ranEarlier(call.tool, retry) && decision == Decision.RUN_NEW;
      if (source == null && retry.loop.unheeded != null && (isSameCall || isRedone)) {
        source = retry.loop.source;
      }
    }
    if (source != null || !isSameCall) {
      return source;
    }
    return call.request != null ? MODEL : CALLER;
  }

  /** Whether an earlier attempt of the same retry called the tool. Notes that this one does. */
  private static boolean ranEarlier(Tool tool, RetryAttempt attempt) {
    return !FIRST_CALLS
        .computeIfAbsent(attempt.loop, ConcurrentHashMap::new)
        .computeIfAbsent(tool.id(), first -> new WeakReference<>(attempt))
        .refersTo(attempt);
  }
}
