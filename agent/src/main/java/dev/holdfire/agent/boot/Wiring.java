package dev.holdfire.agent.boot;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.Engine;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.Integrations;
import dev.holdfire.agent.integration.concurrent.Tasks;
import dev.holdfire.agent.link.HoldfireLink;
import dev.holdfire.agent.telemetry.Reporting;
import dev.holdfire.agent.telemetry.joined.Sightings;
import dev.holdfire.agent.weave.Weaver;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;

/** Puts the parts together. */
final class Wiring {
  private Wiring() {}

  static Weaver install(Settings settings, Instrumentation instrumentation)
      throws UnmodifiableClassException {
    Engine engine = Engines.start(settings);
    Installed.set(engine);
    Tasks.install();
    HoldfireLink.api = new Api(engine);
    Weaver weaver =
        Weaver.install(
            instrumentation,
            settings,
            engine.guard(),
            engine::toolLoaded,
            Integrations.all(settings));
    boolean logsThroughApplication = settings.log() == Settings.LogTarget.APPLICATION;
    if (logsThroughApplication) {
      Reporting.logThroughApplication();
    }
    Sightings.findLoaded(instrumentation, logsThroughApplication);
    return weaver;
  }
}
