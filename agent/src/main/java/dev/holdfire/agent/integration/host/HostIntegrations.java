package dev.holdfire.agent.integration.host;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.weave.Integration;
import java.util.List;

/** What surrounds a tool in a service: transactions, messages and tenants. */
public final class HostIntegrations {
  private HostIntegrations() {}

  public static List<Integration> all(Settings settings) {
    return List.of();
  }
}
