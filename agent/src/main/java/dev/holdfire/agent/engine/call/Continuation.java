package dev.holdfire.agent.engine.call;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.frame.FailureCount;
import dev.holdfire.agent.engine.frame.FailureCounts;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.policy.Cap;
import dev.holdfire.agent.engine.policy.Decisions;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Entry;
import org.jspecify.annotations.Nullable;

/** Gives an attempt the id, number and budget of the invocation that it continues, if any. */
final class Continuation {
  private final Call call;
  private final Attempt fresh;
  private final Clock clock;

  /** A retry gives this up only once, so it is kept in case the ledger has to be asked again. */
  private @Nullable Attempt earlierSuccess;

  Continuation(Call call, Clock clock) {
    this.call = call;
    this.fresh = call.attempt();
    this.clock = clock;
  }

  /** The first attempt of a new invocation. */
  Attempt fresh() {
    return fresh;
  }

  /** The failures of the identical call on this thread, or in this retry or turn. */
  @Nullable FailureCount failures() {
    FailureCounts counts = call.counts();
    return counts.isEmpty() ? null : counts.find(call.identity().usersOwn(), clock.now());
  }

  /** The same, if they are those of this entry's invocation. */
  @Nullable FailureCount failuresOf(Entry entry) {
    FailureCount count = failures();
    return count != null && count.last().id().equals(entry.id()) ? count : null;
  }

  /** A call that the ledger takes for new may still continue a failure count, or a retry. */
  Admitted ofNewCall(@Nullable Entry earlier) {
    FailureCount count = earlier == null ? failures() : null;
    if (count != null) {
      return after(count.last(), count, Decisions.again(Cap.isReached(count, clock.now())));
    }
    Attempt success = call.tool().kind() == Tool.Kind.IDEMPOTENT ? earlierSuccess() : null;
    if (success != null) {
      return after(success, null, Decision.RUN_AGAIN);
    }
    Attempt attempt =
        earlier != null && earlier.outcome() == Outcome.APPLIED
            ? new Attempt(call.tool(), fresh.id(), 1, Decision.RUN_NEW, null, earlier.id())
            : fresh;
    return Admitted.of(attempt, call.enteredAt());
  }

  /** The attempt that follows this one. */
  Admitted after(Attempt last, @Nullable FailureCount count, Decision decision) {
    return Admitted.of(
        last.next(call.tool(), decision), count == null ? call.enteredAt() : count.startedAt());
  }

  private @Nullable Attempt earlierSuccess() {
    for (Surrounding frame = call.outer();
        frame != null && earlierSuccess == null;
        frame = frame.outer()) {
      earlierSuccess = frame.takeEarlierSuccess(call.identity().usersOwn());
    }
    return earlierSuccess;
  }
}
