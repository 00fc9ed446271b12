package dev.holdfire.agent.telemetry.signal;

import java.util.List;

/** The attributes of spans and metrics. Their keys are public: users query them. */
public enum Attribute {
  OPERATION("gen_ai.operation.name", false),
  TOOL("gen_ai.tool.name", false),
  CALL_ID("gen_ai.tool.call.id", false),
  CONVERSATION_ID("gen_ai.conversation.id", false),
  ARGUMENTS("gen_ai.tool.call.arguments", false),
  INVOCATION_ID("holdfire.invocation.id", false),
  CALLER_INVOCATION_ID("holdfire.caller.invocation.id", false),
  ATTEMPT("holdfire.attempt", false),
  KIND("holdfire.tool.kind", false),
  DECISION("holdfire.decision", false),
  RETRY_SOURCE("holdfire.retry.source", false),
  // A revised decision may lack these three, and no attribute can be taken off a span again.
  REPEAT_OF("holdfire.repeat_of", true),
  DIFFERS_FROM("holdfire.differs_from", true),
  WOULD("holdfire.would", true),
  OUTCOME("holdfire.outcome", true),
  OUTCOME_REASON("holdfire.outcome.reason", true),
  ERROR_TYPE("error.type", true),
  RESULT("gen_ai.tool.call.result", true);

  public static final List<Attribute> ALL = List.of(values());

  private final String key;
  private final boolean isSetAtEnd;

  Attribute(String key, boolean isSetAtEnd) {
    this.key = key;
    this.isSetAtEnd = isSetAtEnd;
  }

  public String key() {
    return key;
  }

  public boolean isSetAtEnd() {
    return isSetAtEnd;
  }
}
