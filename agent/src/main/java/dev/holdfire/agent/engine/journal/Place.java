package dev.holdfire.agent.engine.journal;

import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Origin;
import org.jspecify.annotations.Nullable;

/**
 * A call's place in one run of a request.
 *
 * @param counter what the run counts identical calls under
 * @param receipt what another run has left at this place
 */
public record Place(
    RequestRun run, Digest counter, int ordinal, Origin.Slot slot, @Nullable Entry receipt) {
  Place withoutReceipt() {
    return new Place(run, counter, ordinal, slot, null);
  }

  /** Makes the next identical call of the run the next in number. */
  public void moveOn() {
    run.succeeded(counter, ordinal);
  }

  /** Gives the place to the next identical call of the run, since its receipt is gone. */
  public void vacate() {
    run.countAgain(counter);
  }
}
