package dev.holdfire.agent.ledger;

import java.time.Duration;

/**
 * One tool's calls that have ended in doubt and are still held.
 *
 * @param oldest for how long the oldest of them has been in doubt
 */
public record Doubts(long count, Duration oldest) {
  public Doubts and(Doubts more) {
    return new Doubts(
        count + more.count, oldest.compareTo(more.oldest) >= 0 ? oldest : more.oldest);
  }
}
