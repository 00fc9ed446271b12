package dev.holdfire.agent.ledger;

import dev.holdfire.Outcome;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One row of the ledger.
 *
 * @param attempts so far, refused and replayed ones included
 * @param twinRefused whether an identical call was refused while this one ran
 * @param ending of the last attempt that ran; a running entry keeps an earlier one in doubt
 */
public record Entry(
    Origin origin, int attempts, boolean running, boolean twinRefused, @Nullable Ending ending) {

  public UUID id() {
    return origin.id();
  }

  /** A running attempt is in doubt. */
  public Outcome outcome() {
    return running || ending == null ? Outcome.UNKNOWN : ending.outcome();
  }

  public long expiresAt() {
    if (running || ending == null) {
      return Clock.NEVER;
    }
    Origin.Windows windows = origin.windows();
    return Clock.after(ending.at(), outcome().isInDoubt() ? windows.inDoubt() : windows.settled());
  }

  public Entry withOneMoreAttempt(boolean isTwin) {
    int counted = attempts == Integer.MAX_VALUE ? attempts : attempts + 1;
    return new Entry(origin, counted, running, twinRefused || isTwin, ending);
  }

  public Entry endedWith(Ending last) {
    return new Entry(origin, attempts, false, twinRefused, last);
  }
}
