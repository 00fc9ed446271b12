package dev.holdfire.agent.telemetry.bundled;

import dev.holdfire.agent.ledger.SpanRef;
import dev.holdfire.agent.telemetry.signal.SpanFields;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import io.opentelemetry.sdk.trace.samplers.SamplingDecision;
import java.util.List;

/** A child ends before its parent, so the sampler is asked what it says of the whole trace. */
final class Sampling {
  private final Sampler sampler;

  /** To spell out an id for the default sampler would be a tenth of the cost of encoding. */
  private final boolean takesAll;

  Sampling(Sampler sampler) {
    this.sampler = sampler;
    this.takesAll = sampler.equals(Sampler.parentBased(Sampler.alwaysOn()));
  }

  boolean takes(RecordedSpan span) {
    return flagsOf(span.ref()).isSampled();
  }

  TraceFlags flagsOf(SpanRef ref) {
    if (takesAll) {
      return TraceFlags.getSampled();
    }
    SamplingDecision decision =
        sampler
            .shouldSample(
                Context.root(),
                ref.traceId(),
                SpanFields.EXECUTE_TOOL,
                SpanKind.INTERNAL,
                Attributes.empty(),
                List.of())
            .getDecision();
    return decision == SamplingDecision.RECORD_AND_SAMPLE
        ? TraceFlags.getSampled()
        : TraceFlags.getDefault();
  }
}
