package dev.holdfire.agent.engine.call;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.evidence.Steps;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.model.Evidence;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.model.TransactionOutcome;
import dev.holdfire.agent.engine.model.WriteRecord;
import dev.holdfire.agent.engine.policy.Outcomes;
import dev.holdfire.agent.engine.policy.Outcomes.Finding;
import dev.holdfire.agent.engine.policy.Rollbacks;
import dev.holdfire.agent.engine.policy.Users;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Reason;
import dev.holdfire.agent.log.Log;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gathers the facts of a call that has ended, and has the policy give its outcome. */
final class Judging {
  private Judging() {}

  /** The outcome as the body ends. That of a refused or replayed attempt is the earlier call's. */
  static Finding atExit(Call call, @Nullable Throwable error) {
    if (!call.attempt().runs()) {
      Entry earlier = call.admitted().sameInvocation();
      Ending ending = earlier == null || earlier.running() ? null : earlier.ending();
      return new Finding(
          earlier == null ? Outcome.NOT_APPLIED : earlier.outcome(),
          ending == null ? null : ending.reason());
    }
    if (call.hasObservations()) {
      call.observations().steps().callEnds(error != null);
    }
    if (error != null && (call.hasObservations() || Errors.wasNotPermitted(error))) {
      call.observations().steps().callFailed(error);
    }
    if (Steps.areSomeUnseen() && call.tool().isWrite()) {
      call.observations().steps().trace();
    }
    TransactionPart transaction = transactionHolding(call);
    if (transaction != null) {
      call.observations().steps().rows().awaitTransaction();
    }
    Evidence seen = call.evidence();
    Finding own = Outcomes.classify(call.tool(), seen, error);
    if (transaction == null
        && seen.transactions().isEmpty()
        && !workOf(call).database().wasUndone()) {
      warnIfTransactionIsMissing(call.tool(), own.outcome());
      return own;
    }
    Finding outcome =
        switch (Rollbacks.ofInner(factsOf(call, own.outcome()))) {
          case NONE, CLEARED -> own;
          case UNDONE -> undo(call);
          case DOUBTFUL -> new Finding(Outcome.UNKNOWN, Reason.LEFT_A_TRACE);
        };
    TransactionOutcome outer = transaction == null ? null : transaction.outcome();
    return outer == null ? outcome : afterTransaction(call, outcome, outer, error);
  }

  /** The outcome once the transactions around it have ended. A batch's items share that fate. */
  static Finding afterTransaction(
      Call call, Finding own, TransactionOutcome transaction, @Nullable Throwable error) {
    TransactionPart part = Objects.requireNonNull(call.transaction());
    if (Rollbacks.keptNothingDeferred(transaction, part.sqlSince())) {
      call.observations()
          .steps()
          .rows()
          .nothingDeferredStands(transaction.isUndone(), !part.endedAtSavepoint());
    }
    Finding reviewed = Outcomes.classify(call.tool(), call.evidence(), error);
    return switch (Rollbacks.ofOuter(
        factsOf(call, own.outcome()), transaction, reviewed.outcome())) {
      case CLEARED -> reviewed;
      case NONE -> own;
      case UNDONE -> undo(call);
      case DOUBTFUL -> {
        call.observations()
            .items()
            .revise(item -> item == Outcome.APPLIED ? Outcome.UNKNOWN : item);
        if (own.outcome() == Outcome.APPLIED) {
          warnOfDoubt(call, transaction);
        }
        yield own.outcome().isInDoubt()
            ? own
            : new Finding(
                Outcome.UNKNOWN, transaction.isUndone() ? Reason.LEFT_A_TRACE : Reason.LOST_ANSWER);
      }
    };
  }

  /** Gives the call its outcome, and tells the same call in an outer method of the same name. */
  static void conclude(Call call, Finding finding, @Nullable Throwable error) {
    call.conclude(Outcomes.conclude(call.attempt(), finding, call.evidence(), error));
    Identification identified = call.identificationIfKnown();
    if (identified != null && identified.outerLayer() != null) {
      identified.outerLayer().observations().innerLayerEnded(finding.outcome());
    }
  }

  /** The write as an explanation lists it. A replay or a refusal shows the write that it met. */
  static WriteRecord describe(Call call, @Nullable Throwable error) {
    Entry earlier = call.attempt().runs() ? null : call.admitted().sameInvocation();
    Ending ending = earlier == null ? null : earlier.ending();
    if (earlier == null || ending == null) {
      return call.describe(call.outcome(), earlier == null ? error : null);
    }
    boolean isOwn = Users.maySee(call.asker(), earlier);
    return new WriteRecord(
        call.tool().name(),
        call.id(),
        isOwn && ending.arguments().open() != null
            ? ending.arguments()
            : call.inputs().heldArguments(),
        call.outcome(),
        isOwn ? ending.items() : Map.of(),
        ending.errorClass());
  }

  static Rollbacks.Facts factsOf(Call call, Outcome own) {
    TransactionPart part = call.transaction();
    return new Rollbacks.Facts(
        call.tool(),
        own,
        call.evidence(),
        part != null && part.isInAny(),
        part != null && part.isDeclaredOnTool(),
        workOf(call));
  }

  private static @Nullable TransactionPart transactionHolding(Call call) {
    TransactionPart part = call.transaction();
    if (part == null) {
      return null;
    }
    part.leaveThoseWithoutItsWork();
    return part.isInAny() ? part : null;
  }

  private static Rollbacks.Work workOf(Call call) {
    if (!call.hasObservations()) {
      return Rollbacks.Work.NONE;
    }
    Steps steps = call.observations().steps();
    return new Rollbacks.Work(steps.rows().facts(), steps.hasTrace(), steps.sentMessage());
  }

  private static Finding undo(Call call) {
    call.observations().items().revise(item -> Outcome.NOT_APPLIED);
    return Outcomes.ownWorkUndone(call.evidence(), Reason.ROLLED_BACK);
  }

  private static void warnOfDoubt(Call call, TransactionOutcome transaction) {
    String name = call.tool().name();
    String advice =
        transaction.isUndone() && !call.tool().transactional()
            ? " If all its effects are in the transaction, declare it transactional=true."
            : "";
    Log.warn(
        "transaction " + name,
        () ->
            "%s (invocation %s) is in doubt: it returned, but its transaction %s.%s"
                .formatted(
                    name,
                    call.id(),
                    transaction.isUndone() ? "was rolled back" : "ended with no known result",
                    advice));
  }

  private static void warnIfTransactionIsMissing(Tool tool, Outcome own) {
    if (tool.transactional() && own == Outcome.APPLIED) {
      Log.warnOnce(
          tool.name()
              + " is declared transactional, but ran in no transaction that Holdfire follows."
              + " Its return counts as applied, and an error as in doubt.");
    }
  }
}
