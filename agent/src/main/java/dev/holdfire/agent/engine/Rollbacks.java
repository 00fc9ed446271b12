package dev.holdfire.agent.engine;

import dev.holdfire.Outcome;
import dev.holdfire.agent.log.Log;
import org.jspecify.annotations.Nullable;

/** The rules for what transactions make of a write's own outcome. */
final class Rollbacks {
  private Rollbacks() {}

  /** As the body ends: by the transactions inside it, and by its own if that is over already. */
  static Outcome atExit(Call call, Outcome own) {
    Enlistment enlisted = call.enlistment;
    InnerTransactions inner = call.transactionsInside;
    if (enlisted == null && inner.isEmpty()) {
      warnIfNoneWasSeen(call, own);
      return own;
    }
    boolean isOpen = own != Outcome.NOT_APPLIED && call.reported() == null;
    // Under an outer transaction the body may have written there as well.
    if (isOpen && enlisted == null && inner.allUndone() && isAllInTransaction(call)) {
      return undone(call);
    }
    Outcome outcome =
        isOpen && own == Outcome.APPLIED && inner.sawCommitFail() ? Outcome.UNKNOWN : own;
    Fate fate = enlisted == null ? null : enlisted.fate;
    return fate == null ? outcome : after(fate, call, outcome);
  }

  /** When the transaction around it has ended. The items of a batch share its fate. */
  static Outcome after(Fate fate, Call call, Outcome own) {
    if (fate == Fate.COMMITTED || own == Outcome.NOT_APPLIED) {
      return own;
    }
    if (fate.isUndone() && isAllInTransaction(call)) {
      return undone(call);
    }
    reviseItems(call, Outcome.APPLIED, Outcome.UNKNOWN);
    if (own == Outcome.APPLIED) {
      warnOfDoubt(call, fate);
    }
    return own == Outcome.PARTIAL ? own : Outcome.UNKNOWN;
  }

  /** Whether a retry inside this write may run its attempt again, as a rollback has undone it. */
  static boolean undid(RetryAttempt attempt, Call write) {
    Effects effects = attempt.history().effects;
    return write.tool.transactional()
        && effects.transactionsInside().allUndone()
        && !effects.changedSomething();
  }

  /**
   * It says so, and nothing that Holdfire saw says otherwise. A commit in its body may be the very
   * transaction that it means, unless its method names another.
   */
  private static boolean isAllInTransaction(Call call) {
    Enlistment enlisted = call.enlistment;
    boolean isMeant =
        (enlisted != null && enlisted.isItsOwn) || !call.transactionsInside.anyMayStand();
    return call.tool.transactional() && isMeant && !call.sawLoss();
  }

  private static Outcome undone(Call call) {
    reviseItems(call, null, Outcome.NOT_APPLIED);
    return call.changedSomething() ? Outcome.PARTIAL : Outcome.NOT_APPLIED;
  }

  /** Null stands for any outcome. */
  private static void reviseItems(Call call, @Nullable Outcome from, Outcome to) {
    call.items()
        .forEach(
            (id, outcome) -> {
              if (from == null || outcome == from) {
                call.item(id, to);
              }
            });
  }

  private static void warnOfDoubt(Call call, Fate fate) {
    String advice =
        fate.isUndone() && !call.tool.transactional()
            ? " If all its effects are in the transaction, declare it transactional=true."
            : "";
    Log.warn(
        "transaction " + call.tool.name(),
        () ->
            "%s (invocation %s) is in doubt: it returned, but its transaction %s.%s"
                .formatted(
                    call.tool.name(),
                    call.id(),
                    fate.isUndone() ? "was rolled back" : "ended with no known result",
                    advice));
  }

  private static void warnIfNoneWasSeen(Call call, Outcome own) {
    if (call.tool.transactional() && own == Outcome.APPLIED) {
      Log.warnOnce(
          call.tool.name()
              + " is declared transactional, but ran in no transaction that Holdfire follows."
              + " Its return counts as applied, and an error as in doubt.");
    }
  }
}
