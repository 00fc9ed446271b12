package dev.holdfire.agent.engine.model;

import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.SpanRef;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One try at an invocation.
 *
 * @param firstSpan of the invocation's first attempt
 * @param repeatOf an earlier identical success
 * @param differsFrom a call of an earlier run of its request, which it may be in other words
 * @param callerId the invocation that another service says it sent the request for
 */
public record Attempt(
    Tool tool,
    UUID id,
    int number,
    Decision decision,
    @Nullable SpanRef firstSpan,
    @Nullable UUID repeatOf,
    @Nullable Asker askedBy,
    @Nullable String callerId,
    @Nullable UUID differsFrom) {

  /** The model or MCP client that asked for it, as far as its framework tells. */
  public record Asker(@Nullable String callId, @Nullable String conversationId) {}

  public Attempt(
      Tool tool,
      UUID id,
      int number,
      Decision decision,
      @Nullable SpanRef firstSpan,
      @Nullable UUID repeatOf) {
    this(tool, id, number, decision, firstSpan, repeatOf, null, null, null);
  }

  public static Attempt first(Tool tool, UUID id, Decision decision) {
    return new Attempt(tool, id, 1, decision, null, null);
  }

  /** The latest attempt that the ledger has counted on an entry. */
  public static Attempt lastOf(Tool tool, Entry entry) {
    return new Attempt(
        tool, entry.id(), entry.attempts(), Decision.RUN_NEW, entry.origin().firstSpan(), null);
  }

  /** In observe mode the body runs whatever was decided. */
  public boolean runs() {
    return decision.isRun() || !tool.enforced();
  }

  public Attempt withAsker(Asker asker) {
    return new Attempt(
        tool, id, number, decision, firstSpan, repeatOf, asker, callerId, differsFrom);
  }

  public Attempt withCallerId(@Nullable String given) {
    return given == null
        ? this
        : new Attempt(tool, id, number, decision, firstSpan, repeatOf, askedBy, given, differsFrom);
  }

  public Attempt withDecision(Decision other) {
    return new Attempt(
        tool, id, number, other, firstSpan, repeatOf, askedBy, callerId, differsFrom);
  }

  public Attempt differingFrom(UUID earlier) {
    return new Attempt(tool, id, number, decision, firstSpan, repeatOf, askedBy, callerId, earlier);
  }

  public Attempt next(Tool by, Decision next) {
    return new Attempt(by, id, Math.max(number, number + 1), next, firstSpan, null);
  }
}
