package dev.holdfire.agent.engine.turn;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Surrounding;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.BoundedMap;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.policy.Loops;
import dev.holdfire.agent.identity.Digest;
import java.util.Map;

/** Counts how often the model of one turn has met the same failure or the same result. */
final class LoopGuard {
  private final Map<Digest, Times> failures = new BoundedMap<>();

  /** Every result that a call has given in this turn. */
  private final Map<Digest, Boolean> seen = new BoundedMap<>();

  /** How often each result has come since the model last learned something new. */
  private final Map<Digest, Times> sinceNews = new BoundedMap<>();

  /** The highest limit among the calls that go round, as a poll and the wait after it do. */
  private int circleLimit;

  /** How often something has happened, and in which response it last did. */
  private record Times(int count, int response) {}

  /**
   * How one of the model's tool calls ended.
   *
   * @param result the digest of the call with its result; that of the call alone if it failed
   */
  record Step(Attempt attempt, Digest call, Digest result, boolean failed) {
    static Step of(Surrounding.Ended ended) {
      Call call = ended.call();
      Digest key = call.loopKey(call.admitted().halt());
      boolean failed =
          ended.error() != null
              || (call.outcome() != Outcome.APPLIED && !call.conclusion().wasTurnedAway());
      return new Step(call.attempt(), key, failed ? key : Digest.of(key, ended.result()), failed);
    }
  }

  synchronized boolean isOnceTooOften(Digest call, Tool tool, int response) {
    Times known = failures.get(call);
    return known != null && Loops.asksTooOften(tool, known.count, known.response < response);
  }

  /**
   * Counts the step. Returns how often its result has come if that has reached the limit, else 0.
   * Several equal calls in one response are no loop, and count as one.
   */
  synchronized int count(Step step, int response) {
    boolean isNews = seen.put(step.result, true) == null;
    if (isNews) {
      sinceNews.clear();
      circleLimit = 0;
    }
    if (step.failed) {
      failures.merge(
          step.call, new Times(1, response), (known, one) -> new Times(known.count + 1, response));
      return 0;
    }
    failures.remove(step.call);
    Times before = sinceNews.get(step.result);
    int count = before == null ? 1 : before.count + (before.response == response ? 0 : 1);
    sinceNews.put(step.result, new Times(count, response));
    if (isNews) {
      return 0;
    }
    circleLimit = Math.max(circleLimit, Loops.repeatLimit(step.attempt.tool()));
    return count >= circleLimit ? count : 0;
  }
}
