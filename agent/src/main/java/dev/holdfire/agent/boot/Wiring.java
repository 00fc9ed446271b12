package dev.holdfire.agent.boot;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.Engine;
import dev.holdfire.agent.engine.Frames;
import dev.holdfire.agent.heap.Janitor;
import dev.holdfire.agent.heap.RecentObjects;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.Integrations;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.link.HoldfireLink;
import dev.holdfire.agent.telemetry.Reporting;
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
    Engine engine =
        new Engine(
            settings,
            clock,
            Ledgers.at(settings.ledger(), MEMORY - FOR_EXPLANATIONS, clock),
            new RecentObjects(FOR_EXPLANATIONS, clock::now),
            Reporting.standard(settings.captureContent()));
    Janitor.everySecond(engine::tidy);
    Installed.set(engine);
    // Loads the classes that hooks need, before one runs where no lock may be taken.
    Frames.restore(Frames.resume(Frames.capture()));
    HoldfireLink.api = new Api(engine);
    return Weaver.install(instrumentation, settings, engine.guard(), Integrations.all(settings));
  }
}
