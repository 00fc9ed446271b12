package dev.holdfire.agent.telemetry;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Conclusion;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Stop;
import dev.holdfire.agent.telemetry.signal.Attribute;
import dev.holdfire.agent.telemetry.signal.SpanFields;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the spans of attempts and stops say. The words are public: users query them. */
final class Spans {
  private static final Map<Enum<?>, String> WORDS = new ConcurrentHashMap<>();

  private Spans() {}

  static SpanFields attempt(Attempt attempt) {
    SpanFields span = about(attempt);
    span.set(Attribute.OPERATION, SpanFields.EXECUTE_TOOL);
    span.set(Attribute.ATTEMPT, (long) attempt.number());
    span.set(Attribute.KIND, word(attempt.tool().kind()));
    span.set(Attribute.DECISION, decision(attempt));
    span.set(Attribute.REPEAT_OF, attempt.repeatOf());
    span.set(Attribute.DIFFERS_FROM, attempt.differsFrom());
    span.set(Attribute.WOULD, would(attempt));
    span.set(Attribute.CALLER_INVOCATION_ID, attempt.callerId());
    Attempt.Asker asker = attempt.askedBy();
    if (asker != null) {
      span.set(Attribute.CALL_ID, asker.callId());
      span.set(Attribute.CONVERSATION_ID, asker.conversationId());
    }
    return span;
  }

  /** The error's message is left out: it often quotes arguments. */
  static void end(
      SpanFields span, Attempt attempt, Conclusion conclusion, @Nullable Throwable error) {
    Outcome outcome = conclusion.outcome();
    if (error != null || outcome != Outcome.APPLIED) {
      span.set(Attribute.ERROR_TYPE, error == null ? "_OTHER" : error.getClass().getName());
    }
    if (attempt.tool().isWrite()) {
      span.set(Attribute.OUTCOME, word(outcome));
      span.set(Attribute.OUTCOME_REASON, reason(attempt, conclusion));
    }
  }

  static SpanFields stop(Stop stop, String source) {
    SpanFields span = about(stop.culprit());
    span.set(Attribute.RETRY_SOURCE, source);
    span.set(Attribute.WOULD, would(stop));
    return span;
  }

  /** Null for a read, and for a plain success. */
  static @Nullable String reason(Attempt attempt, Conclusion conclusion) {
    return attempt.tool().isWrite() && conclusion.reason() != null
        ? word(conclusion.reason())
        : null;
  }

  static String decision(Attempt attempt) {
    if (attempt.runs()) {
      return "ran";
    }
    return attempt.decision() == Decision.REPLAY ? "replayed" : "refused";
  }

  static @Nullable String would(Attempt attempt) {
    if (attempt.tool().enforced() || attempt.decision().isRun()) {
      return null;
    }
    return attempt.decision() == Decision.REPLAY ? "replay" : "refuse";
  }

  static @Nullable String would(Stop stop) {
    return stop.enforced() ? null : "stop";
  }

  static String word(Enum<?> constant) {
    return WORDS.computeIfAbsent(constant, unseen -> unseen.name().toLowerCase(Locale.ROOT));
  }

  private static SpanFields about(Attempt attempt) {
    SpanFields span = new SpanFields(attempt.firstSpan());
    span.set(Attribute.TOOL, attempt.tool().name());
    span.set(Attribute.INVOCATION_ID, attempt.id());
    return span;
  }
}
