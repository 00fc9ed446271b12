package dev.holdfire.agent.integration.otel;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.telemetry.joined.Sightings;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import net.bytebuddy.asm.Advice;

/** Reports Micrometer's registries, and lets the span of a tool's observation be recognised. */
final class MicrometerIntegration implements Integration {
  private static final String COMPOSITE =
      "io.micrometer.core.instrument.composite.CompositeMeterRegistry";
  private static final String HANDLER =
      "io.micrometer.tracing.handler.DefaultTracingObservationHandler";

  @Override
  public IntegrationName name() {
    return IntegrationName.MICROMETER;
  }

  @Override
  public String library() {
    return "Micrometer";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(COMPOSITE, named("add"), RegistryAdded.class),
        new Hook.Around(HANDLER, named("onStart"), ToolObservationAdvice.class));
  }

  static final class RegistryAdded {
    private RegistryAdded() {}

    @Advice.OnMethodExit(inline = false, suppress = Throwable.class)
    static void exit(@Advice.Origin Class<?> composite) throws ClassNotFoundException {
      Sightings.micrometer(Class.forName(Sightings.MICROMETER, false, composite.getClassLoader()));
    }
  }
}
