package dev.holdfire.agent.integration.otel;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.ArrayList;
import java.util.List;

/** The application's own telemetry, which Holdfire joins. */
public final class OtelIntegrations {
  private OtelIntegrations() {}

  public static List<Integration> all(Settings settings) {
    List<Integration> all =
        new ArrayList<>(List.of(new OpenTelemetryIntegration(), new MicrometerIntegration()));
    if (settings.log() == Settings.LogTarget.APPLICATION) {
      all.add(new Slf4jIntegration());
    }
    return all;
  }
}
