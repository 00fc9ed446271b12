package dev.holdfire.agent.ledger;

import dev.holdfire.Outcome;
import dev.holdfire.agent.heap.Held;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How an attempt ended.
 *
 * @param reason null for a plain success, a verdict, or a record of release 0.1.0
 * @param lostRequest the method, host and masked path of the request that left it in doubt
 * @param nestedInDoubt writes inside it, which are settled when it is
 */
public record Ending(
    Outcome outcome,
    @Nullable Reason reason,
    long at,
    @Nullable String errorClass,
    @Nullable String lostRequest,
    Map<String, Outcome> items,
    List<UUID> nestedInDoubt,
    Held result,
    Held error,
    Held arguments) {

  /** An outcome with nothing more to say about it than a result. */
  public static Ending of(Outcome outcome, long at, Held result) {
    return new Ending(
        outcome, null, at, null, null, Map.of(), List.of(), result, Held.NOTHING, Held.NOTHING);
  }

  public Ending withoutResult() {
    return new Ending(
        outcome,
        reason,
        at,
        errorClass,
        lostRequest,
        items,
        nestedInDoubt,
        Held.NOTHING,
        error,
        arguments);
  }

  public Ending quoting(Held firstError, Held given) {
    return new Ending(
        outcome,
        reason,
        at,
        errorClass,
        lostRequest,
        items,
        nestedInDoubt,
        result,
        firstError,
        given);
  }

  /** For an ending that no ledger has taken. */
  public void release() {
    result.release();
    error.release();
    arguments.release();
  }

  public long heldBytes() {
    return result.bytes() + error.bytes() + arguments.bytes();
  }
}
