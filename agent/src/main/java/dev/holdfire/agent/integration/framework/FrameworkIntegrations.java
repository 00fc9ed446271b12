package dev.holdfire.agent.integration.framework;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.weave.Integration;
import java.util.List;

/** Agent frameworks and MCP. */
public final class FrameworkIntegrations {
  private FrameworkIntegrations() {}

  public static List<Integration> all(Settings settings) {
    return List.of();
  }
}
