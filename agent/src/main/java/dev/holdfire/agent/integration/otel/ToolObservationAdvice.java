package dev.holdfire.agent.integration.otel;

import dev.holdfire.agent.telemetry.signal.Attribute;
import dev.holdfire.agent.telemetry.signal.SpanFields;
import io.micrometer.common.KeyValue;
import io.micrometer.observation.Observation;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * Micrometer names and tags a span only as it ends. That of a tool gets the conventional name
 * meanwhile, so that the attempt can find and stamp it.
 */
final class ToolObservationAdvice {
  private static final String SPRING_AI_TOOL = "spring.ai.tool.definition.name";

  private ToolObservationAdvice() {}

  @Advice.OnMethodExit(inline = false, suppress = Throwable.class)
  static void exit(
      @Advice.This DefaultTracingObservationHandler handler,
      @Advice.Argument(0) Observation.Context observation) {
    String name = nameOfToolSpan(observation);
    if (name != null) {
      handler.getRequiredSpan(observation).name(name);
    }
  }

  private static @Nullable String nameOfToolSpan(Observation.Context observation) {
    String tool = value(observation, SPRING_AI_TOOL);
    if (tool == null
        && SpanFields.EXECUTE_TOOL.equals(value(observation, Attribute.OPERATION.key()))) {
      tool = value(observation, Attribute.TOOL.key());
    }
    if (tool != null) {
      return SpanFields.nameFor(tool);
    }
    String given = observation.getContextualName();
    return given != null && given.startsWith(SpanFields.EXECUTE_TOOL) ? given : null;
  }

  private static @Nullable String value(Observation.Context observation, String key) {
    KeyValue low = observation.getLowCardinalityKeyValue(key);
    KeyValue found = low != null ? low : observation.getHighCardinalityKeyValue(key);
    return found == null ? null : found.getValue();
  }
}
