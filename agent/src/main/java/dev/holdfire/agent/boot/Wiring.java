package dev.holdfire.agent.boot;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.Engine;
import dev.holdfire.agent.engine.Frames;
import dev.holdfire.agent.heap.Janitor;
import dev.holdfire.agent.heap.RecentObjects;
import dev.holdfire.agent.integration.Installed;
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
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.MemoryLedger;
import dev.holdfire.agent.link.HoldfireLink;
import dev.holdfire.agent.telemetry.Reporting;
import dev.holdfire.agent.weave.Integration;
import dev.holdfire.agent.weave.Weaver;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.List;

/** Puts the parts together. */
final class Wiring {
  private static final long MEMORY = Math.min(64_000_000, Runtime.getRuntime().maxMemory() / 10);
  private static final long FOR_EXPLANATIONS = MEMORY / 8;

  private Wiring() {}

  static void install(Settings settings, Instrumentation instrumentation)
      throws UnmodifiableClassException {
    Clock clock = Clock.monotonic();
    Engine engine =
        new Engine(
            settings,
            clock,
            new MemoryLedger(MEMORY - FOR_EXPLANATIONS, clock),
            new RecentObjects(FOR_EXPLANATIONS, clock::now),
            Reporting.standard(settings.captureContent()));
    Janitor.everySecond(engine::tidy);
    Installed.set(engine);
    // Loads the classes that hooks need, before one runs where no lock may be taken.
    Frames.restore(Frames.resume(Frames.capture()));
    HoldfireLink.api = new Api(engine);
    Weaver.install(instrumentation, settings, engine.guard(), integrations(settings));
  }

  private static List<Integration> integrations(Settings settings) {
    List<Integration> all =
        new ArrayList<>(
            List.of(
                new ThreadPoolIntegration(),
                new ForkJoinIntegration(),
                new CompletableFutureIntegration(),
                new ThreadIntegration()));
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
