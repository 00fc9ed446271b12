package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import dev.holdfire.agent.identity.Digest;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Notices when the model of one turn goes round in circles. */
final class LoopGuard {
  static final int MAX_IDENTICAL_RESULTS = 20;

  private final Map<Digest, Failures> failures = new Newest<>();
  private @Nullable Digest lastSuccess;
  private int lastResponse;
  private int streak;

  /** How often a call has failed, and in which response it last did. */
  private record Failures(int count, int response) {}

  /**
   * How one of the model's requests ended.
   *
   * @param result null if it failed or was refused
   */
  record Step(Attempt attempt, Digest call, @Nullable Digest result) {
    static Step of(Call call, @Nullable Object result, @Nullable Throwable error) {
      boolean failed = error != null || call.outcome != Outcome.APPLIED;
      return new Step(call.attempt(), key(call), failed ? null : Digest.of(key(call), result));
    }

    boolean failed() {
      return result == null;
    }
  }

  /** All rewordings of a lost call count as that call. */
  static Digest key(Call call) {
    Halts.Halt halt = call.halt;
    if (halt == null) {
      return call.identity().digest();
    }
    boolean isSameTool = halt.lost().tool().id().equals(call.tool.id());
    return isSameTool && halt.call() != null
        ? halt.call()
        : Digest.of(halt.lost().id(), call.tool.id());
  }

  /** Whether the model, which has been told of every failure that it may have, asks once more. */
  synchronized boolean isOverLimit(Digest call, Tool tool, int response) {
    Failures known = failures.get(call);
    return known != null && known.count >= tool.maxAttempts() && known.response < response;
  }

  /** Counts the step. Several equal calls in one response are no loop, and count as one success. */
  synchronized boolean repeatsItself(Step step, int response) {
    if (step.failed()) {
      failures.merge(
          step.call,
          new Failures(1, response),
          (known, one) -> new Failures(known.count + 1, response));
    } else {
      failures.remove(step.call);
    }
    if (step.result == null || !step.result.equals(lastSuccess)) {
      streak = 1;
    } else if (response != lastResponse) {
      streak++;
    }
    lastSuccess = step.result;
    lastResponse = response;
    return streak > MAX_IDENTICAL_RESULTS;
  }
}
