package dev.holdfire.agent.integration.client.http;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.integration.client.http.urlconnection.UrlConnectionIntegration;
import dev.holdfire.agent.weave.Integration;
import java.util.List;

/** HTTP clients inside a tool. */
public final class HttpIntegrations {
  private HttpIntegrations() {}

  public static List<Integration> all(Settings settings) {
    return List.of(new WaitIntegration(), new UrlConnectionIntegration());
  }
}
