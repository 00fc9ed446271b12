package dev.holdfire.agent.engine;

import dev.holdfire.agent.ledger.SpanRef;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One try at an invocation.
 *
 * @param firstSpan of the invocation's first attempt
 * @param repeatOf an earlier identical success
 */
public record Attempt(
    Tool tool,
    UUID id,
    int number,
    Decision decision,
    @Nullable SpanRef firstSpan,
    @Nullable UUID repeatOf) {

  static Attempt first(Tool tool, UUID id, Decision decision) {
    return new Attempt(tool, id, 1, decision, null, null);
  }

  /** In observe mode the body runs whatever was decided. */
  public boolean runs() {
    return decision.isRun() || !tool.enforced();
  }

  Attempt next(Tool by, Decision next) {
    return new Attempt(by, id, Math.max(number, number + 1), next, firstSpan, null);
  }
}
