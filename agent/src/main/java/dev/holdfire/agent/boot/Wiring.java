package dev.holdfire.agent.boot;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.Engine;
import dev.holdfire.agent.heap.Janitor;
import dev.holdfire.agent.heap.RecentObjects;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.Integrations;
import dev.holdfire.agent.integration.concurrent.Tasks;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.link.HoldfireLink;
import dev.holdfire.agent.telemetry.Reporting;
import dev.holdfire.agent.telemetry.joined.Sightings;
import dev.holdfire.agent.weave.Weaver;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;

/** Puts the parts together. */
final class Wiring {
  private static final long MEMORY = Math.min(64_000_000, Runtime.getRuntime().maxMemory() / 10);
  private static final long FOR_EXPLANATIONS = MEMORY / 8;

  private Wiring() {}

  static Weaver install(Settings settings, Instrumentation instrumentation)
      throws UnmodifiableClassException {
    Clock clock = Clock.monotonic();
    Ledger ledger = Ledgers.at(settings.ledger(), MEMORY - FOR_EXPLANATIONS, clock);
    Engine engine =
        new Engine(
            settings,
            clock,
            ledger,
            new RecentObjects(FOR_EXPLANATIONS, clock::now),
            Reporting.install(settings, ledger));
    Janitor.everySecond(engine::tidy);
    Installed.set(engine);
    Tasks.install();
    HoldfireLink.api = new Api(engine);
    Weaver weaver =
        Weaver.install(instrumentation, settings, engine.guard(), Integrations.all(settings));
    Sightings.findLoaded(instrumentation);
    return weaver;
  }
}
