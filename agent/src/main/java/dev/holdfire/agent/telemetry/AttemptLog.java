package dev.holdfire.agent.telemetry;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Probing;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Conclusion;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Stop;
import dev.holdfire.agent.engine.model.Telemetry;
import dev.holdfire.agent.ledger.SpanRef;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.log.LogSubject;
import java.util.HexFormat;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A line for each attempt that failed, was refused, replayed or retried, and for each stop. */
final class AttemptLog {
  private AttemptLog() {}

  /** A new call that succeeds is logged only with {@code debug}, if it repeats an earlier one. */
  static void ended(
      Telemetry.Subject call,
      Telemetry.Span span,
      Attempt attempt,
      Conclusion conclusion,
      @Nullable Throwable error,
      boolean debug) {
    Outcome outcome = conclusion.outcome();
    boolean failed = error != null || outcome != Outcome.APPLIED;
    if (!failed
        && attempt.decision() == Decision.RUN_NEW
        && attempt.differsFrom() == null
        && !(debug && attempt.repeatOf() != null)) {
      return;
    }
    String event = attempt.runs() && failed ? "failed" : Spans.decision(attempt);
    String topic = attempt.tool().id() + event + attempt.decision();
    Supplier<String> line =
        () ->
            "%s attempt %d %s%s:%s%s%s%s%s%s%s"
                .formatted(
                    attempt.tool().name(),
                    attempt.number(),
                    event,
                    attempt.runs() ? "" : reason(attempt.decision()),
                    field("invocation", attempt.id()),
                    field("outcome", attempt.tool().isWrite() ? Spans.word(outcome) : null),
                    field(
                        "error",
                        error == null || !attempt.runs() ? null : error.getClass().getName()),
                    field("repeat_of", attempt.repeatOf()),
                    field("differs_from", attempt.differsFrom()),
                    field("would", Spans.would(attempt)),
                    field("reason", Spans.reason(attempt, conclusion)));
    Supplier<LogSubject> subject = () -> subject(call.scope(), span.ref());
    if (failed || Spans.would(attempt) != null || attempt.differsFrom() != null) {
      Log.warn(topic, subject, line);
    } else {
      Log.info(topic, subject, line);
    }
  }

  static void stopped(Stop stop, String source) {
    Attempt culprit = stop.culprit();
    String reason =
        switch (stop.reason()) {
          case WRITE_BEGAN -> "it could repeat the write ";
          case INSIDE_WRITE -> "it runs inside the write ";
          case AT_CAP -> "the cap is reached for ";
          case WOULD_FAIL_AGAIN -> "it would fail again in ";
        };
    Log.warn(
        culprit.tool().id() + source,
        () ->
            subject(
                Frame.callerOf(Frames.capture()).scopeFor(culprit.tool().scopeFrom()),
                culprit.firstSpan()),
        () ->
            "Retry %s, because %s%s:%s%s%s"
                .formatted(
                    stop.enforced() ? "stopped" : "would be stopped",
                    reason,
                    culprit.tool().name(),
                    field("invocation", culprit.id()),
                    field("source", source),
                    field("would", Spans.would(stop))));
  }

  static void duplicateSent(Attempt attempt, String source) {
    Log.warn(
        attempt.tool().id() + "duplicate" + source,
        () ->
            "Duplicate write sent inside %s, because %s:%s%s"
                .formatted(
                    attempt.tool().name(),
                    attempt.tool().enforced()
                        ? "a body that can be read only once is not compared beforehand"
                        : "observe mode stops nothing",
                    field("invocation", attempt.id()),
                    field("source", source)));
  }

  /** The call that this thread is in, if any. */
  static @Nullable LogSubject currentCall() {
    Call call = Probing.currentCall();
    Telemetry.Span span = call == null ? null : call.span();
    return call == null ? null : subject(call.scope(), span == null ? null : span.ref());
  }

  private static LogSubject subject(String scope, @Nullable SpanRef span) {
    return span == null
        ? new LogSubject(scope, null, null)
        : new LogSubject(scope, span.traceId(), HexFormat.of().toHexDigits(span.span()));
  }

  private static String reason(Decision decision) {
    return switch (decision) {
      case RUN_NEW, RUN_AGAIN, REPLAY -> "";
      case REFUSE_RUNNING -> " (an identical call is running)";
      case REFUSE_IN_DOUBT -> " (an earlier call is in doubt)";
      case REFUSE_APPLIED -> " (already applied)";
      case REFUSE_KEY_REUSE -> " (its key is bound to other arguments)";
      case REFUSE_MISMATCH -> " (an earlier run of its request made another call)";
      case REFUSE_AT_CAP -> " (at the cap)";
      case REFUSE_FORGOTTEN -> " (its request's earlier writes were forgotten)";
      case REFUSE_BAD_KEY -> " (the key of its request is not valid)";
      case REFUSE_ABANDONED -> " (its retry attempt was abandoned)";
      case REFUSE_UNRECORDED -> " (the ledger cannot record it)";
    };
  }

  private static String field(String name, @Nullable Object value) {
    return value == null ? "" : " " + name + "=" + value;
  }
}
