package dev.holdfire.agent.integration.client.http;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/**
 * These processors export on the thread that ends a span or logs, which may be inside a write. A
 * collector that is down must not put that write in doubt, nor lose the exporter its retries.
 */
final class ExporterIntegration implements Integration {
  @Override
  public IntegrationName name() {
    return IntegrationName.OPENTELEMETRY;
  }

  @Override
  public String library() {
    return "OpenTelemetry SDK";
  }

  @Override
  public boolean isAuxiliary() {
    return true;
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(
            "io.opentelemetry.sdk.trace.export.SimpleSpanProcessor",
            named("onEnd"),
            UnframedAdvice.class),
        new Hook.Around(
            "io.opentelemetry.sdk.logs.export.SimpleLogRecordProcessor",
            named("onEmit"),
            UnframedAdvice.class));
  }
}
