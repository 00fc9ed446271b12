package dev.holdfire.agent.integration.otel;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.telemetry.joined.Sightings;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import net.bytebuddy.asm.Advice;

/** Reports the SDKs that the application builds, registers and shuts down. */
final class OpenTelemetryIntegration implements Integration {
  private static final String TRACE = "io.opentelemetry.sdk.trace.";
  private static final String METRICS = "io.opentelemetry.sdk.metrics.";

  @Override
  public IntegrationName name() {
    return IntegrationName.OPENTELEMETRY;
  }

  @Override
  public String library() {
    return "OpenTelemetry";
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(Sightings.GLOBAL, namedOneOf("set", "resetForTest"), Registered.class),
        new Hook.Around(TRACE + "SdkTracerProviderBuilder", named("build"), TracingBuilt.class),
        new Hook.Around(METRICS + "SdkMeterProviderBuilder", named("build"), MeteringBuilt.class),
        new Hook.Around(TRACE + "SdkTracer", named("spanBuilder"), TracerUsed.class),
        new Hook.Around(TRACE + "SdkTracerProvider", named("shutdown"), ShutDown.class),
        new Hook.Around(METRICS + "SdkMeterProvider", named("shutdown"), ShutDown.class));
  }

  static final class Registered {
    private Registered() {}

    @Advice.OnMethodExit(inline = false, suppress = Throwable.class)
    static void exit(@Advice.Origin Class<?> holder) {
      Sightings.global(holder);
    }
  }

  static final class TracingBuilt {
    private TracingBuilt() {}

    @Advice.OnMethodExit(inline = false, suppress = Throwable.class)
    static void exit(@Advice.Return Object provider) {
      Sightings.tracerProvider(provider);
    }
  }

  static final class MeteringBuilt {
    private MeteringBuilt() {}

    @Advice.OnMethodExit(inline = false, suppress = Throwable.class)
    static void exit(@Advice.Return Object provider) {
      Sightings.meterProvider(provider);
    }
  }

  /** The only way to an SDK that is not global and was built before Holdfire was attached. */
  static final class TracerUsed {
    /** So that the spans of an SDK that exports nothing do not pay for a look for ever. */
    private static int looksLeft = 1_000;

    private TracerUsed() {}

    @Advice.OnMethodEnter(inline = false, suppress = Throwable.class)
    static void enter(@Advice.This Object tracer) {
      if (looksLeft > 0) {
        looksLeft--;
        if (Sightings.tracer(tracer)) {
          looksLeft = 0;
        }
      }
    }
  }

  static final class ShutDown {
    private ShutDown() {}

    @Advice.OnMethodExit(inline = false, suppress = Throwable.class)
    static void exit() {
      Sightings.prune();
    }
  }
}
