package dev.holdfire.agent.engine;

import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.ledger.Clock;
import org.jspecify.annotations.Nullable;

/**
 * The failures of one invocation so far.
 *
 * @param last its latest attempt, refused ones included
 * @param retriedBy the retry that is about to make the next attempt
 */
record Tally(
    Attempt last,
    int failures,
    long startedAt,
    long lastEndedAt,
    Held lastError,
    @Nullable String errorClass,
    @Nullable RetryLoop retriedBy) {

  boolean isOutOfAttempts() {
    return failures >= last.tool().maxAttempts();
  }

  boolean isAtCap(long now) {
    // An unclassified tool is counted only so that its attempts share an id.
    return last.tool().kind() != Tool.Kind.UNCLASSIFIED
        && (isOutOfAttempts() || now - startedAt >= last.tool().budget());
  }

  long resetsAt() {
    return Clock.after(lastEndedAt, last.tool().budget());
  }

  /** A quiet budget period ends the invocation, unless that was only a library's back-off. */
  boolean isOver(long now) {
    return now >= resetsAt() && (retriedBy == null || retriedBy.hasEnded());
  }

  boolean continuesWith(Attempt attempt, long startedAt) {
    return last.id().equals(attempt.id()) && !isOver(startedAt);
  }

  Tally with(Attempt attempt, @Nullable RetryLoop retry) {
    return new Tally(attempt, failures, startedAt, lastEndedAt, lastError, errorClass, retry);
  }
}
