package dev.holdfire.agent.integration;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.integration.client.http.HttpIntegrations;
import dev.holdfire.agent.integration.client.service.ServiceIntegrations;
import dev.holdfire.agent.integration.concurrent.CompletableFutureIntegration;
import dev.holdfire.agent.integration.concurrent.ForkJoinIntegration;
import dev.holdfire.agent.integration.concurrent.ThreadIntegration;
import dev.holdfire.agent.integration.concurrent.ThreadPoolIntegration;
import dev.holdfire.agent.integration.framework.FrameworkIntegrations;
import dev.holdfire.agent.integration.host.HostIntegrations;
import dev.holdfire.agent.integration.otel.OtelIntegrations;
import dev.holdfire.agent.integration.reactive.ReactiveIntegrations;
import dev.holdfire.agent.integration.retry.RetryIntegrations;
import dev.holdfire.agent.integration.trace.TraceIntegrations;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.ArrayList;
import java.util.List;

/** Every library that the agent hooks. The list is also read with no agent running, by scan. */
public final class Integrations {
  private Integrations() {}

  public static List<Integration> all(Settings settings) {
    List<Integration> all =
        new ArrayList<>(
            List.of(
                new ThreadPoolIntegration(),
                new ForkJoinIntegration(),
                new CompletableFutureIntegration(),
                new ThreadIntegration()));
    all.addAll(TraceIntegrations.all());
    all.addAll(RetryIntegrations.all(settings));
    all.addAll(ReactiveIntegrations.all(settings));
    all.addAll(HttpIntegrations.all(settings));
    all.addAll(ServiceIntegrations.all(settings));
    all.addAll(FrameworkIntegrations.all(settings));
    all.addAll(HostIntegrations.all(settings));
    all.addAll(OtelIntegrations.all(settings));
    return all;
  }
}
