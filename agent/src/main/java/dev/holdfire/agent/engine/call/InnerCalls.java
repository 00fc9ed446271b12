package dev.holdfire.agent.engine.call;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.evidence.Steps;
import dev.holdfire.agent.engine.model.Evidence;
import dev.holdfire.agent.ledger.Reason;
import java.util.Objects;
import java.util.stream.Stream;

/** What a call directly inside a write shows about that write. */
final class InnerCalls {
  private InnerCalls() {}

  static void noteAsStep(Steps steps, Surrounding.Ended ended) {
    Call inner = ended.call();
    if (!inner.tool().isWrite()) {
      if (ended.error() != null) {
        steps.nestedReadFailed(ended.error());
      }
    } else if (inner.outcome() == Outcome.NOT_APPLIED) {
      Evidence.Activity activity = inner.evidence().activity();
      Stream.of(activity.lastTurnedAway(), activity.lastStep())
          .filter(Objects::nonNull)
          .forEach(steps::harmless);
      if (inner.conclusion().reason() == Reason.ROLLED_BACK) {
        steps.rows().nestedWriteUndone();
      }
    } else if (!inner.tool().isDeclaredWrite()) {
      // Declared writes are counted in the effects, where a rollback can still take them back.
      steps.trace();
    }
  }
}
