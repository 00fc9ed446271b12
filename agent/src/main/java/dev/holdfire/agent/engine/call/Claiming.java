package dev.holdfire.agent.engine.call;

import dev.holdfire.agent.engine.journal.EarlierCalls;
import dev.holdfire.agent.engine.journal.Place;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.policy.Mismatches;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Preview;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Origin;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a write's entry say that it runs, unless the other runs of its requests forbid that. */
final class Claiming {
  private final LedgerAdmission.Parts parts;
  private final Call call;
  private final Tool tool;
  private final Continuation continuation;
  private final boolean isTrial;
  private final Replays replays;
  private @Nullable UUID suspected;

  Claiming(LedgerAdmission.Parts parts, Call call, Continuation continuation, Replays replays) {
    this.parts = parts;
    this.call = call;
    this.tool = call.tool();
    this.continuation = continuation;
    this.isTrial = call.bodyRun() != null;
    this.replays = replays;
  }

  @Nullable Admitted claim(EarlierCalls.Found met, List<Place> places, Admitted decided) {
    Admitted admitted = decided.meeting(met.key(), met.entry(), places);
    Entry earlier = met.entry();
    if (admitted.attempt().decision() == Decision.REFUSE_AT_CAP) {
      return earlier == null || isTrial || parts.journal().countAttempt(met.key(), earlier, false)
          ? admitted
          : null;
    }
    if (parts.receipts().mayBeForgotten(call.identity(), places)) {
      Attempt refused = Attempt.first(tool, continuation.fresh().id(), Decision.REFUSE_FORGOTTEN);
      return Admitted.of(refused, call.enteredAt()).meeting(met.key(), earlier, places);
    }
    RunComparison comparison = call.comparison();
    RunComparison.Difference difference =
        comparison == null || admitted.sameInvocation() != null ? null : comparison.find();
    if (difference != null && !difference.earlier().id().equals(suspected)) {
      // That may be this very call, whose entry was not read or has only just come.
      suspected = difference.earlier().id();
      return null;
    }
    if (difference != null && difference.isRefused() && tool.enforced()) {
      return refuseAsMismatch(difference.earlier());
    }
    if (difference != null) {
      Attempt differing = admitted.attempt().differingFrom(difference.earlier().id());
      admitted =
          admitted.as(
              difference.isRefused() ? differing.withDecision(Decision.REFUSE_MISMATCH) : differing,
              null);
    }
    // The entry links to the span, so the span starts first.
    call.showAs(admitted.attempt(), parts.telemetry());
    if (!parts.recording().claim(call, met, slots(places))) {
      return null;
    }
    // No entry may also mean that an overlapping run has come and gone since the receipts were
    // read.
    if ((earlier == null && parts.receipts().appeared(places))
        || (call.isPerUser() && parts.earlierCalls().hasRival(call.identity(), met))
        || (comparison != null && !comparison.markBeforeRunning(parts.clock().now()))) {
      parts.recording().release(call);
      return null;
    }
    replays.dropUnheard();
    return admitted;
  }

  private List<Origin.Slot> slots(List<Place> places) {
    RunComparison comparison = call.comparison();
    if (comparison == null && places.isEmpty()) {
      return List.of();
    }
    List<Origin.Slot> positions = comparison == null ? List.of() : comparison.takePositions();
    return Stream.concat(places.stream().map(Place::slot), positions.stream()).toList();
  }

  /** It is a call of its own, which leaves the earlier one as it was. */
  private Admitted refuseAsMismatch(Entry earlier) {
    // The result of a write inside the model's tool may be more than that tool would show.
    boolean isByModel = Objects.requireNonNull(call.comparison()).isByModel();
    Held.Box result =
        isByModel && call.asking() != null && !earlier.outcome().isInDoubt()
            ? replays.resultOf(earlier)
            : null;
    Attempt refused =
        Attempt.first(tool, continuation.fresh().id(), Decision.REFUSE_MISMATCH)
            .differingFrom(earlier.id());
    return Admitted.of(refused, call.enteredAt())
        .meeting(null, earlier, List.of())
        .as(
            refused,
            new Mismatches.Mismatch(isByModel, result == null ? null : Preview.of(result.value())));
  }
}
