package dev.holdfire.agent.integration.client.service;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.weave.Integration;
import java.util.List;

/** Service SDKs inside a tool. */
public final class ServiceIntegrations {
  private ServiceIntegrations() {}

  public static List<Integration> all(Settings settings) {
    return List.of();
  }
}
