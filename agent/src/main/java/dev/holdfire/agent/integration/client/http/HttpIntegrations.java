package dev.holdfire.agent.integration.client.http;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.integration.client.CredentialsIntegration;
import dev.holdfire.agent.integration.client.http.apache4.Apache4Integration;
import dev.holdfire.agent.integration.client.http.apache5.Apache5Integration;
import dev.holdfire.agent.integration.client.http.feign.FeignIntegration;
import dev.holdfire.agent.integration.client.http.jdk.JdkClientIntegration;
import dev.holdfire.agent.integration.client.http.jetty.JettyIntegration;
import dev.holdfire.agent.integration.client.http.netty.ReactorNettyIntegration;
import dev.holdfire.agent.integration.client.http.okhttp.OkHttpIntegration;
import dev.holdfire.agent.integration.client.http.urlconnection.UrlConnectionIntegration;
import dev.holdfire.agent.integration.client.http.vertx.VertxIntegration;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;

/** HTTP clients inside a tool. */
public final class HttpIntegrations {
  private HttpIntegrations() {}

  public static List<Integration> all(Settings settings) {
    return List.of(
        new WaitIntegration(),
        new ExporterIntegration(),
        new CredentialsIntegration(),
        new UrlConnectionIntegration(),
        new JdkClientIntegration(),
        new OkHttpIntegration(),
        new Apache4Integration(),
        new Apache5Integration(),
        new FeignIntegration(),
        new ReactorNettyIntegration(),
        new VertxIntegration(),
        new JettyIntegration());
  }
}
