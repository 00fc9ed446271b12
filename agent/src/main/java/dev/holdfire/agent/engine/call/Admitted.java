package dev.holdfire.agent.engine.call;

import dev.holdfire.agent.engine.journal.Place;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.policy.Halts;
import dev.holdfire.agent.engine.policy.Mismatches;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Entry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What admission decided for an attempt.
 *
 * @param budgetStart when the first attempt of its invocation began, for the cap
 * @param ledgerKey where its entry is; null if the ledger was not asked
 * @param earlier the entry or receipt that it met
 * @param places its places in the runs of requests, innermost first
 * @param halt the lost write of its turn that forbids it
 * @param mismatch what its refusal says of an earlier run's call
 * @param endsTurn whether the model has asked for it once too often
 * @param replay what a replay gives
 * @param fault what kept it from being decided
 */
public record Admitted(
    Attempt attempt,
    long budgetStart,
    @Nullable Digest ledgerKey,
    @Nullable Entry earlier,
    List<Place> places,
    Halts.@Nullable Halt halt,
    Mismatches.@Nullable Mismatch mismatch,
    boolean endsTurn,
    Held.@Nullable Box replay,
    @Nullable Throwable fault) {

  static Admitted of(Attempt attempt, long budgetStart) {
    return new Admitted(attempt, budgetStart, null, null, List.of(), null, null, false, null, null);
  }

  Admitted meeting(@Nullable Digest key, @Nullable Entry entry, List<Place> at) {
    return new Admitted(
        attempt, budgetStart, key, entry, at, halt, mismatch, endsTurn, replay, fault);
  }

  Admitted replaying(Held.@Nullable Box result) {
    return new Admitted(
        attempt, budgetStart, ledgerKey, earlier, places, halt, mismatch, endsTurn, result, fault);
  }

  Admitted forbiddenByTurn(Attempt refused, Halts.@Nullable Halt by, boolean isOnceTooOften) {
    return new Admitted(
        refused, budgetStart, ledgerKey, earlier, places, by, null, isOnceTooOften, null, null);
  }

  Admitted as(Attempt shown, Mismatches.@Nullable Mismatch refusedFor) {
    return new Admitted(
        shown, budgetStart, ledgerKey, earlier, places, halt, refusedFor, endsTurn, replay, fault);
  }

  Admitted after(Throwable thrown) {
    return new Admitted(
        attempt, budgetStart, ledgerKey, earlier, places, halt, mismatch, endsTurn, null, thrown);
  }

  /** The form that a call keeps, which holds none of the application's objects. */
  Admitted toKeep() {
    return replay == null && fault == null && mismatch == null
        ? this
        : new Admitted(
            attempt, budgetStart, ledgerKey, earlier, places, halt, null, endsTurn, null, null);
  }

  public boolean isForbiddenByTurn() {
    return halt != null || endsTurn;
  }

  /** The entry of the invocation that this is a further attempt of, if it was counted there. */
  @Nullable Entry sameInvocation() {
    boolean isCounted = attempt.decision() != Decision.REFUSE_UNRECORDED;
    return isCounted && earlier != null && earlier.id().equals(attempt.id()) ? earlier : null;
  }
}
