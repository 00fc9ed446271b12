package dev.holdfire.agent.integration.otel;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.weave.Integration;
import java.util.List;

/** The application's own OpenTelemetry. */
public final class OtelIntegrations {
  private OtelIntegrations() {}

  public static List<Integration> all(Settings settings) {
    return List.of();
  }
}
