package dev.holdfire.agent.telemetry;

/** Where finished spans go. */
interface SpanSink {
  /** First asked at the first tool call, when the application has set its properties. */
  boolean isOn();

  /** Does not wait for a collector. */
  void accept(RecordedSpan span);
}
