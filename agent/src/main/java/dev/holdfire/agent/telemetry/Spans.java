package dev.holdfire.agent.telemetry;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.Attempt;
import dev.holdfire.agent.engine.Decision;
import dev.holdfire.agent.engine.Stop;
import dev.holdfire.agent.ledger.SpanRef;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The names and attributes of spans. They are public: users query them. */
final class Spans {
  private Spans() {}

  static RecordedSpan attempt(Attempt attempt, @Nullable SpanRef parent) {
    RecordedSpan span = about(attempt, "execute_tool " + attempt.tool().name(), parent);
    span.set("gen_ai.operation.name", "execute_tool");
    span.set("holdfire.attempt", (long) attempt.number());
    span.set("holdfire.tool.kind", word(attempt.tool().kind()));
    span.set("holdfire.decision", decision(attempt));
    span.set("holdfire.repeat_of", Objects.toString(attempt.repeatOf(), null));
    span.set("holdfire.would", would(attempt));
    return span;
  }

  /** The error's message is left out: it often quotes arguments. */
  static void end(RecordedSpan span, Attempt attempt, Outcome outcome, @Nullable Throwable error) {
    span.finish();
    span.failed = error != null || outcome != Outcome.APPLIED;
    if (span.failed) {
      span.set("error.type", error == null ? "_OTHER" : error.getClass().getName());
    }
    if (attempt.tool().isWrite()) {
      span.set("holdfire.outcome", word(outcome));
    }
  }

  static RecordedSpan stop(Stop stop, String source, @Nullable SpanRef parent) {
    RecordedSpan span = about(stop.culprit(), "holdfire.retry_stopped", parent);
    span.set("holdfire.retry.source", source);
    span.set("holdfire.would", stop.enforced() ? null : "stop");
    span.finish();
    return span;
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

  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static RecordedSpan about(Attempt attempt, String name, @Nullable SpanRef parent) {
    RecordedSpan span = new RecordedSpan(name, parent, attempt.firstSpan());
    span.set("gen_ai.tool.name", attempt.tool().name());
    span.set("holdfire.invocation.id", attempt.id().toString());
    return span;
  }
}
