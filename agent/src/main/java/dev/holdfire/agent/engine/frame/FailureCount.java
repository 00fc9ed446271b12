package dev.holdfire.agent.engine.frame;

import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.ledger.Clock;
import org.jspecify.annotations.Nullable;

/**
 * The failures of one invocation so far.
 *
 * @param last its latest attempt, refused ones included
 * @param retriedBy the retry that is about to make the next attempt
 */
public record FailureCount(
    Attempt last,
    int failures,
    long startedAt,
    long lastEndedAt,
    Held lastError,
    @Nullable String errorClass,
    @Nullable Retrier retriedBy) {

  /** A retry library's execution, whose back-off keeps a count alive. */
  public interface Retrier {
    boolean hasEnded();
  }

  public boolean isOutOfAttempts() {
    return failures >= last.tool().maxAttempts();
  }

  public long resetsAt() {
    return Clock.after(lastEndedAt, last.tool().budget());
  }

  /** A quiet budget period ends the invocation, unless that was only a library's back-off. */
  boolean isOver(long now) {
    return now >= resetsAt() && (retriedBy == null || retriedBy.hasEnded());
  }

  boolean continuesWith(Attempt attempt, long startedAt) {
    return last.id().equals(attempt.id()) && !isOver(startedAt);
  }

  FailureCount with(Attempt attempt, @Nullable Retrier retry) {
    return new FailureCount(
        attempt, failures, startedAt, lastEndedAt, lastError, errorClass, retry);
  }
}
