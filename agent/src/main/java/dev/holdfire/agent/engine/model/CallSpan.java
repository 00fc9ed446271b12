package dev.holdfire.agent.engine.model;

import org.jspecify.annotations.Nullable;

/** The span of one attempt, and the time for which it is current on the body's thread. */
public final class CallSpan {
  private Telemetry.@Nullable Span span;
  private Telemetry.@Nullable Scope scope;
  private @Nullable String duplicatedBy;

  /** Null until it is started. */
  public Telemetry.@Nullable Span get() {
    return span;
  }

  public void started(Telemetry.Span started) {
    span = started;
  }

  /** Takes over the span of a call that was withdrawn in favour of this one. */
  public void takeOver(CallSpan withdrawn) {
    span = withdrawn.span;
    Telemetry.Scope open = withdrawn.scope;
    if (open != null) {
      open.closeIfInnermost();
    }
  }

  /** Notes what made an observed attempt repeat a write. */
  public void duplicatedBy(@Nullable String source) {
    duplicatedBy = source;
  }

  public void makeCurrent() {
    scope = span == null ? null : span.makeCurrent();
  }

  public void stopBeingCurrent() {
    if (scope != null) {
      scope.close();
      scope = null;
    }
  }

  public void end(
      Telemetry.Subject call,
      Attempt attempt,
      Conclusion conclusion,
      @Nullable Object result,
      @Nullable Throwable error) {
    if (span != null) {
      span.end(call, attempt, duplicatedBy, conclusion, result, error);
    }
  }
}
