package dev.holdfire.agent.engine.retry;

import dev.holdfire.agent.engine.frame.FailureCounts;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.BoundedMap;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.send.SendHistory;
import dev.holdfire.agent.identity.Digest;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What one execution of a retry library remembers from attempt to attempt. */
final class RetryMemory {
  final FailureCounts counts;
  final SendHistory.AcrossAttempts sends = new SendHistory.AcrossAttempts();

  private final Map<UUID, RetryAttemptHistory.Success> toContinue = new BoundedMap<>();

  /** For each observed tool, the attempt that first called it. */
  private final Map<String, WeakReference<RetryAttempt>> firstCalls = new HashMap<>(0);

  /** Whether observe mode has let it go on past a stop. */
  private volatile boolean wouldHaveStopped;

  RetryMemory(FailureCounts counts) {
    this.counts = counts;
  }

  synchronized void carryOver(RetryAttemptHistory last) {
    toContinue.putAll(last.idempotentSuccesses());
  }

  /** Gives up the idempotent success of an earlier attempt that this call repeats. */
  synchronized @Nullable Attempt takeEarlierSuccess(Digest call) {
    for (Iterator<RetryAttemptHistory.Success> all = toContinue.values().iterator();
        all.hasNext(); ) {
      RetryAttemptHistory.Success success = all.next();
      if (success.call().equals(call)) {
        all.remove();
        return success.attempt();
      }
    }
    return null;
  }

  /** Notes that this attempt calls the tool, and returns whether an earlier one did. */
  synchronized boolean wasCalledEarlier(Tool tool, RetryAttempt attempt) {
    return !firstCalls
        .computeIfAbsent(tool.id(), first -> new WeakReference<>(attempt))
        .refersTo(attempt);
  }

  boolean wouldHaveStopped() {
    return wouldHaveStopped;
  }

  void passedStop() {
    wouldHaveStopped = true;
  }
}
